#pragma once

#include <string>
#include <string_view>

#include "vm/game.hpp"
#include "vm/observer.hpp"
#include "vm/world/world.hpp"

// How `--trace`, `why` and `audit` put what happens into words. Nothing here is escaped.

namespace pbml::host {

/// As `print` shows it, but cut short, and in quotes if it is a string.
std::string shortValueText(const vm::World& world, TypeId type, vm::Slot value);
/// `dec stock[Ore] by 3`, with `holder` before the attribute's name.
std::string writeAsCode(const vm::World& world, const vm::WriteInfo& write, std::string_view holder = {});
/// `turn 2, COMBAT, round 1`, `set-up` and the like.
std::string momentText(const vm::Game& game);

/// False for a field that the compiler has added for its own use.
bool isNamedInCode(const Field& field);

/// The text, and after it the place if there is one.
std::string withPlace(const Program& program, const std::string& text, Span span);

/// The object, the code that it runs and, of an order, whose it is.
std::string actorText(const vm::World& world, const vm::ActorInfo& actor);

}  // namespace pbml::host
