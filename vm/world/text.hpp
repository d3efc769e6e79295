#pragma once

#include <span>
#include <string>

#include "vm/link/layout.hpp"

namespace pbml::vm {

/// Appends a value as `print` shows it to a local string.
void appendValue(Slot& string, const Program& program, const Layout& layout, TypeId type, Slot value);

std::string valueText(const Program& program, const Layout& layout, TypeId type, Slot value);

/// `.x[3]`: the way from an attribute of that type to a part of it.
std::string pathText(const Program& program, const Layout& layout, TypeId type, std::span<const Slot> path);

}  // namespace pbml::vm
