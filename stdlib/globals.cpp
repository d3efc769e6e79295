#include <algorithm>
#include <cmath>

#include <span>
#include "stdlib/functions.hpp"
#include "vm/value/compare.hpp"
#include "vm/world/text.hpp"

namespace pbml::stdlib {

Slot print(const NativeCall& call) {
  Local text;
  if (call.type != kStringType) vm::appendValue(*text, call.machine.world, call.type, call[0]);
  vm::Buffer<char>& output = call.machine.journal->output;
  output.append(asText(call.type == kStringType ? call[0] : *text));
  output.push('\n');
  return 0;
}

Slot sum(const NativeCall& call) {
  if (call.resultType == kFloatType) {
    double total = 0;
    for (const Slot item : itemsOf(call[0])) total += asFloat(item);
    if (!std::isfinite(total)) throw Fault(Code::NotANumber, "the sum is too large for a float");
    return fromFloat(total);
  }
  vm::Wide total = 0;
  for (const Slot item : itemsOf(call[0])) total += item;
  if (!vm::fitsInt(total)) throw Fault(Code::Overflow, "the sum does not fit an int");
  return static_cast<Slot>(total);
}

Slot least(const NativeCall& call) {
  const std::span<const Slot> items = someItems(call[0], "min");
  return vm::withOrdering(call.program(), call.resultType,
                          [&](auto less) { return *std::min_element(items.begin(), items.end(), less); });
}

Slot greatest(const NativeCall& call) {
  const std::span<const Slot> items = someItems(call[0], "max");
  return vm::withOrdering(call.program(), call.resultType,
                          [&](auto less) { return *std::max_element(items.begin(), items.end(), less); });
}

Slot any(const NativeCall& call) {
  const std::span<const Slot> tests = itemsOf(call[0]);
  return static_cast<Slot>(std::find(tests.begin(), tests.end(), 1) != tests.end());
}

Slot every(const NativeCall& call) {
  const std::span<const Slot> tests = itemsOf(call[0]);
  return static_cast<Slot>(std::find(tests.begin(), tests.end(), 0) == tests.end());
}

}  // namespace pbml::stdlib
