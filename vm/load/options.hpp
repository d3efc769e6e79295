#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "core/program/program.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// The text of each option's value, by the option's name.
using OptionValues = std::map<std::string, std::string>;

/// A host has named an option that the world lacks, or has given one a value that it does not take.
class BadOption : public std::runtime_error {
 public:
  BadOption(std::string option, const std::string& message) : std::runtime_error(message), name(std::move(option)) {}

  std::string name;
};

struct Linked;

/// Throws `BadOption` unless the program has each of these.
void requireKnownOptions(const Program& program, const OptionValues& values);
/// A string is a local cell. The option's bounds must have been computed. Throws `BadOption`.
Slot readOption(const Linked& linked, const Option& option, const std::string& text);
/// Throws `BadOption` if the value, which may be the default, is out of bounds.
void requireWithinBounds(const Linked& linked, const Option& option, Slot value);

}  // namespace pbml::vm
