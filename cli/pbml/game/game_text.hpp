#pragma once

#include <string>

#include "host/storage/stored_game.hpp"

namespace pbml::cli {

/// `Turn 3`, or `Turn 3 (Spring 1901)`.
std::string turnTitle(const storage::Entry& entry);
/// A sentence and a line feed on a game that waits or is over; else nothing.
std::string standingOf(storage::StoredGame& game, const storage::Entry& entry);
/// A sentence and a line feed on the deadline, if there is one.
std::string deadlineText(const storage::Clock& clock);

/// `ok`, `refused: …` or `warning: …`.
std::string verdictOn(const host::OrderRecord& line);
/// `1 order`, `2 orders`.
std::string countOf(size_t count, std::string_view noun);

}  // namespace pbml::cli
