#pragma once

#include <string>

#include "core/program/program.hpp"
#include "vm/link/option_values.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

struct Linked;

/// Throws `BadOption` unless the program has each of these.
void requireKnownOptions(const Program& program, const OptionValues& values);
/// A string is a local cell. The option's bounds must have been computed. Throws `BadOption`.
Slot readOption(const Linked& linked, const Option& option, const std::string& text);
/// Throws `BadOption` if the value, which may be the default, is out of bounds.
void requireWithinBounds(const Linked& linked, const Option& option, Slot value);

}  // namespace pbml::vm
