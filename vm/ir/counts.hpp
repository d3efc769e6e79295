#pragma once

#include <optional>
#include <set>
#include <string>

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

/// The slots that hold a count at one point of a function whose counts have been placed.
class Counts {
 public:
  /// As the function begins, with its parameters.
  explicit Counts(const Code& code);

  /// Takes out what the instruction hands to a callee. Should it fail, what is left must be released.
  void begin(const Instruction& instruction);
  void finish(const Instruction& instruction);

  const std::set<SlotId>& slots() const { return slots_; }

  /// What was first found amiss, or empty.
  const std::string& fault() const { return fault_; }

 private:
  void complain(SlotId slot, std::string_view complaint);
  void take(const Input& input);

  const Code* code_;
  std::set<SlotId> slots_;
  std::string fault_;
};

/// The counts at the start of each block, by the first path that leads there; nothing if there is none.
std::vector<std::optional<Counts>> countsAtStarts(const Code& code);

/// Checks that on every path each count is taken once and given up once, and that no cell is used without one. Gives
/// the first fault, or nothing.
std::optional<std::string> findMiscount(const Code& code);

}  // namespace pbml::vm::ir
