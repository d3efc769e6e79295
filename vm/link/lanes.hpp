#pragma once

#include "vm/link/plans.hpp"

namespace pbml::vm {

/// A float's `dec by` is negated and shares the lane of `inc by`, since floats must add in canonical order.
inline LaneKind laneKindOf(WriteKind kind, TypeId type) {
  switch (kind) {
    case WriteKind::IncBy: return LaneKind::Add;
    case WriteKind::DecBy: return type == kFloatType ? LaneKind::Add : LaneKind::Subtract;
    case WriteKind::IncTo: return LaneKind::Floor;
    case WriteKind::DecTo: return LaneKind::Ceiling;
    default: return LaneKind::Set;
  }
}

}  // namespace pbml::vm
