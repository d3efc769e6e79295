#include <fmt/format.h>

#include <cmath>

#include "stdlib/functions.hpp"

// How each function uses its stream is part of every stored game, and must never change.

namespace pbml::stdlib {
namespace {

[[noreturn]] void throwBadWeights() {
  throw Fault(Code::IndexRange, "`weighted` needs weights that are not negative, and at least one above 0");
}

Slot drawByIntWeights(vm::RandomStream& stream, std::span<const Slot> weights) {
  vm::Wide total = 0;
  for (const Slot weight : weights) {
    if (weight < 0) throwBadWeights();
    total += weight;
  }
  if (total == 0) throwBadWeights();
  if (!vm::fitsInt(total)) throw Fault(Code::Overflow, "the sum of the weights does not fit an int");
  auto left = static_cast<Slot>(stream.below(static_cast<uint64_t>(total)));
  size_t index = 0;
  while (left >= weights[index]) left -= weights[index++];
  return static_cast<Slot>(index);
}

Slot drawByFloatWeights(vm::RandomStream& stream, std::span<const Slot> weights) {
  double total = 0;
  for (const Slot weight : weights) {
    if (asFloat(weight) < 0) throwBadWeights();
    total += asFloat(weight);
  }
  if (total == 0) throwBadWeights();
  if (!std::isfinite(total)) throw Fault(Code::NotANumber, "the sum of the weights is too large for a float");
  const double drawn = stream.fraction() * total;
  double passed = 0;
  size_t chosen = 0;
  for (size_t index = 0; index < weights.size() && passed <= drawn; ++index) {
    if (asFloat(weights[index]) > 0) chosen = index;
    passed += asFloat(weights[index]);
  }
  return static_cast<Slot>(chosen);
}

}  // namespace

Slot randomBetween(const NativeCall& call) {
  if (call[0] > call[1])
    throw Fault(Code::IndexRange, fmt::format("there is no number from {} up to {}", call[0], call[1]));
  const auto lowest = static_cast<uint64_t>(call[0]);
  return static_cast<Slot>(lowest + call.machine.random().below(static_cast<uint64_t>(call[1]) - lowest + 1));
}

Slot randomFraction(const NativeCall& call) { return fromFloat(call.machine.random().fraction()); }
Slot randomChance(const NativeCall& call) {
  return static_cast<Slot>(call.machine.random().fraction() < asFloat(call[0]));
}

Slot randomPick(const NativeCall& call) {
  const std::span<const Slot> items = someItems(call[0], "pick");
  return giveItem(call, items[call.machine.random().below(items.size())]);
}

Slot randomShuffled(const NativeCall& call) {
  const Slot list = vm::makeList(itemsOf(call[0]), itemsAreCells(call));
  const std::span<Slot> items = itemsOf(list);
  for (size_t left = items.size(); left > 1; --left)
    std::swap(items[left - 1], items[call.machine.random().below(left)]);
  return list;
}

Slot randomWeighted(const NativeCall& call) {
  const auto draw = itemType(call) == kFloatType ? drawByFloatWeights : drawByIntWeights;
  return draw(call.machine.random(), itemsOf(call[0]));
}

}  // namespace pbml::stdlib
