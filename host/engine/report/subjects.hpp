#pragma once

#include "host/engine/report/report.hpp"
#include "host/engine/rules/rules.hpp"

namespace pbml::host {

/// Fills in the player's objects that have commands, and those commands. It works from the report's objects and the
/// rules alone, so it can add nothing secret.
void listSubjects(const Rules& rules, Report& report);

/// Nothing unless the turn waits for the player's answer.
std::optional<ShownQuestion> showQuestion(Session& session, SeatId seat);

ShownCommand showCommand(const vm::Image& image, const Class& type, const Command& command);

}  // namespace pbml::host
