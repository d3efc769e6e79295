#pragma once

#include <span>
#include <string>

#include "vm/link/layout.hpp"

namespace pbml::vm {

class World;

/// Appends a value as `print` shows it to a local string.
void appendValue(Slot& string, const World& world, TypeId type, Slot value);

/// The same for hosts and designers, to whom no id is hidden.
std::string valueText(const Program& program, const Layout& layout, TypeId type, Slot value);

/// An item of an effect's `for`: its `name` if it has one, or else as `print` shows it.
std::string effectItemText(const World& world, TypeId type, Slot item);
/// `.x[3]`: the way from an attribute of that type to a part of it.
std::string pathText(const Program& program, const Layout& layout, TypeId type, std::span<const Slot> path);

}  // namespace pbml::vm
