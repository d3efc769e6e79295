#pragma once

#include "host/engine/report/report.hpp"
#include "host/engine/session/rules.hpp"

namespace pbml::host {

// These work from a report's objects and the rules alone, so they can add nothing secret.

void markNamesakes(Report& report);

/// Fills in the player's objects that have commands, and those commands.
void listSubjects(const Rules& rules, Report& report);

}  // namespace pbml::host
