#pragma once

#include <optional>
#include <string>
#include <vector>

#include <span>
#include "vm/choices/reading.hpp"
#include "vm/choices/terms.hpp"

namespace pbml::vm {

/// Tests an order against its command's guard, domains and counts, and settles what its names mean.
class Admission {
 public:
  explicit Admission(Machine& machine) : machine_(machine) {}

  /// Why the order is refused, in words for its player, or nothing. It runs code as `Terms` does.
  std::optional<std::string> judge(Ref player, Ref subject, const Reading& reading);
  /// Of the order that has just been admitted: what its body is to be given.
  std::vector<Value>& arguments() { return arguments_; }

 private:
  std::optional<std::string> judgeArgument(Terms& terms, const Reading& reading, uint32_t index);
  std::optional<std::string> judgeCount(const Parameter& parameter, size_t count) const;
  /// Replaces each item with the domain's own value for it.
  std::optional<std::string> takeItems(const Reading& reading, uint32_t index);
  std::optional<std::string> takeFromRange(const Command& command, const Parameter& parameter);
  /// Where the value is in `left_`, or the size of that.
  size_t findValue(TypeId type, Slot value) const;
  std::optional<std::string> chooseNamesake(const Parameter& parameter, const Namesakes& namesakes, Ref& chosen);
  std::string notInDomain(const Command& command, const Parameter& parameter);
  std::string listValues(TypeId type, std::span<const Slot> values);

  Machine& machine_;
  Ref player_ = kNull;
  std::vector<Value> arguments_;
  Domain domain_;
  /// The items of the argument that is being judged; only one, unless it is a list.
  std::vector<Slot> items_;
  /// The domain's values that no earlier item has taken.
  std::vector<Slot> left_;
};

}  // namespace pbml::vm
