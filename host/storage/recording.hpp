#pragma once

#include "host/storage/history.hpp"

namespace pbml::storage {

/// Adds a position to the history, with its players' tokens and reports. `cause` gives the kind, the rules and what
/// was dropped; the entry that is returned has the rest filled in.
Entry record(Database& database, Entry cause, Position& position);

}  // namespace pbml::storage
