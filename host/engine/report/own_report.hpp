#pragma once

#include "host/engine/report/report.hpp"

namespace pbml::host {

/// Adds what the world's `report`, `orderTemplate` and `prompt` make of the report's objects. An error in one goes to
/// the game's console, and leaves that part as it would be without it.
void runReportViews(Session& session, SeatId seat, Report& report);

}  // namespace pbml::host
