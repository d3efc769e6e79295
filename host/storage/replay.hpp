#pragma once

#include <optional>
#include <string>

#include "host/storage/history.hpp"

namespace pbml::storage {

/// Does an entry's command again on the stored state before it. Returns how the result differs from the stored one,
/// or nothing if it is the same. Of a correction by `load` it can only check that the result can be read.
std::optional<std::string> replay(const Database& database, History& history, const Entry& entry);

}  // namespace pbml::storage
