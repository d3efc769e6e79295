#pragma once

#include "host/engine/report/report.hpp"
#include "host/engine/session/rules.hpp"

namespace pbml::host {

/// Fills in the player's objects that have commands, and those commands. It works from the report's objects and the
/// rules alone, so it can add nothing secret.
void listSubjects(const Rules& rules, Report& report);

}  // namespace pbml::host
