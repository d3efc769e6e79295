#pragma once

#include <span>
#include <utility>
#include <vector>

#include "vm/link/image.hpp"
#include "vm/value/cell.hpp"

// Builds values from parts that own themselves, so that a reader which gives up half-way leaks nothing.

namespace pbml::vm {

using ValuePair = std::pair<Value, Value>;

Value listOf(const Program& program, TypeId list, std::span<const Value> items);
/// Of equal keys the last counts.
Value mapOf(const Program& program, TypeId map, std::span<const ValuePair> entries);
Value structOf(const Program& program, TypeId record, std::span<const Value> fields);
std::vector<Value> defaultFieldsOf(const Image& image, TypeId record);

}  // namespace pbml::vm
