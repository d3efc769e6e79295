#pragma once

#include "host/storage/history.hpp"

namespace pbml::storage {

/// Adds a position to the history, with its players' tokens and reports. `cause` gives the kind, the rules and the
/// arguments; the entry that is returned has the rest filled in.
Entry record(Database& database, History& history, Entry cause, Position& position);

/// For each seat, whether the player in `seat` sees that player.
std::vector<bool> seatsSeenBy(host::Session& session, host::SeatId seat);

}  // namespace pbml::storage
