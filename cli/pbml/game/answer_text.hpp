#pragma once

#include <string>

#include "host/storage/stored_game.hpp"

namespace pbml::cli {

/// A line for each order of a sheet, with its verdict.
std::string verdictsOf(const storage::Answer& answer);

/// One line on what has become of the sheet.
std::string summaryOf(const storage::Answer& answer, bool checkOnly);

size_t countRefused(const storage::Answer& answer);

}  // namespace pbml::cli
