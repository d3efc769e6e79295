#pragma once

#include <span>
#include <utility>
#include <vector>

#include "vm/link/image.hpp"
#include "vm/value/cell.hpp"

// Builds values from parts that own themselves, so that a reader which gives up half-way leaks nothing.

namespace pbml::snapshot {

using ValuePair = std::pair<vm::Value, vm::Value>;

vm::Value listOf(const Program& program, TypeId list, std::span<const vm::Value> items);
/// Of equal keys the last counts.
vm::Value mapOf(const Program& program, TypeId map, std::span<const ValuePair> entries);
vm::Value structOf(const Program& program, TypeId record, std::span<const vm::Value> fields);
std::vector<vm::Value> defaultFieldsOf(const vm::Image& image, TypeId record);

}  // namespace pbml::snapshot
