#pragma once

#include <cstdint>

namespace pbml {

// Indexes into the tables of a `Program`.
using TypeId = uint32_t;
using ConstantId = uint32_t;
using FunctionId = uint32_t;
using EventId = uint32_t;
using PhaseId = uint32_t;
using StepId = uint32_t;
using MemberRefId = uint32_t;
/// A class, a behavior or `object`. Classes come first, so a `ClassId` is also one of these.
using ObjectTypeId = uint32_t;
using ClassId = uint32_t;

// Indexes into the tables of one `Class`.
using FieldId = uint32_t;
using StateId = uint32_t;

/// Stands for any id above where there is none.
inline constexpr uint32_t kNone = UINT32_MAX;

inline constexpr ClassId kWorldClass = 0;
inline constexpr ClassId kPlayerClass = 1;

// Every class begins with these two fields, and `Player` goes on with its name.
inline constexpr FieldId kParentField = 0;
inline constexpr FieldId kOwnerField = 1;
inline constexpr FieldId kPlayerNameField = 2;

}  // namespace pbml
