#pragma once

#include "core/json/writer.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::host {

/// Writes the members that `pbml status` and the server's status have in common.
void writeStatusMembers(JsonWriter& json, const storage::Status& status);

}  // namespace pbml::host
