#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/program/program.hpp"

// What an instruction pops and pushes, as its row in opcodes.def says. The verifier and the VM both ask here, so they
// cannot disagree.

namespace pbml {

struct Input {
  /// `int`, `list`, `any` and so on.
  std::string_view kind;
  std::string_view name;
  /// Whether the name ends in `...`, which is left out of `name`.
  bool repeated = false;
};

/// The inputs column of an opcode's row, taken apart. The repeated inputs are adjacent, and repeat as a group.
class Signature {
 public:
  constexpr explicit Signature(std::string_view text) {
    while (!text.empty()) {
      const std::string_view entry = text.substr(0, text.find(", "));
      text.remove_prefix(entry.size() == text.size() ? entry.size() : entry.size() + 2);
      const std::string_view name = entry.substr(entry.find(' ') + 1);
      const bool repeated = name.ends_with("...");
      if (repeated && repeated_++ == 0) firstRepeated_ = size_;
      inputs_.at(size_++) = {entry.substr(0, entry.find(' ')), name.substr(0, name.find('.')), repeated};
    }
  }

  /// How many values there are if the repeated group occurs that often.
  constexpr size_t count(size_t repeats) const { return size_ - repeated_ + repeated_ * repeats; }
  constexpr bool repeats() const { return repeated_ != 0; }
  /// Describes the value at `position` among `count` of them.
  constexpr const Input& at(size_t position, size_t count) const {
    if (repeated_ == 0 || position < firstRepeated_) return inputs_.at(position);
    const size_t after = size_ - firstRepeated_ - repeated_;
    if (count - position <= after) return inputs_.at(size_ - (count - position));
    return inputs_.at(firstRepeated_ + (position - firstRepeated_) % repeated_);
  }

 private:
  std::array<Input, 4> inputs_{};
  size_t size_ = 0;
  size_t firstRepeated_ = 0;
  size_t repeated_ = 0;
};

const Signature& signatureOf(Opcode opcode);

/// How many values the instruction pops.
size_t inputCount(const Program& program, const Instruction& instruction);

/// The type of the value that it pushes, or void. `firstInput` is the type of the first value that it pops, if any.
TypeId resultType(const Program& program, const Function& function, const Instruction& instruction, TypeId firstInput);

/// The type of the part of a `root` that a place leads to.
TypeId typeAt(const Program& program, TypeId root, const Place& place);

}  // namespace pbml
