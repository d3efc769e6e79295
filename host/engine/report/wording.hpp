#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/report/report.hpp"

namespace pbml::host {

// How the parts of a report are put into words, in any format. Nothing here is escaped.

/// `Vega`; `Scout (5)` if it has a namesake; `Mine 9` if it has no name.
std::string labelOf(const ShownObject& object);
void appendLabel(std::string& text, const ShownObject& object);
/// `Iron: 3, Wood: 2`. The objects that the value refers to are among those of the sight.
std::string wordsFor(const ShownValue& value, const Sight& sight);
void appendWords(std::string& text, const ShownValue& value, const Sight& sight);
/// `Turn 3`, or `Spring 1901 (turn 1)`.
std::string titleOf(const Report& report);
/// Sentences on a game that is over or waits, or a player who is out.
std::vector<std::string> newsOf(const Report& report);
/// `buy <item> [n]`.
std::string usageOf(const ShownCommand& command);
/// `a whole number from -1 to 1; 0 if left out`.
std::string meaningOf(const ShownParameter& parameter);
/// `ann, bob and cy`.
std::string listInWords(std::span<const std::string> items, std::string_view conjunction);

}  // namespace pbml::host
