#pragma once

#include <optional>
#include <string>

#include "host/storage/history.hpp"

namespace pbml::storage {

/// False for a correction by `load`, and for the entry with which a pruned game begins.
bool canBeDoneAgain(const Database& database, const Entry& entry);

/// Does an entry's command again on the stored state before it. Returns how the result differs from the stored one,
/// or nothing if it is the same. If it cannot be done again, this only checks that the result can be read.
std::optional<std::string> replay(const Database& database, History& history, const Entry& entry);

}  // namespace pbml::storage
