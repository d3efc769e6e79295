#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/storage/stored_game.hpp"

namespace pbml::mail {

/// One bare address, with nothing in it that a header or a mail program would take for more.
bool isAddress(std::string_view text);

// `player` is spelt as the game spells it.
void rememberAddress(storage::StoredGame& game, const std::string& player, std::string_view address);
std::optional<std::string> addressOfPlayer(storage::StoredGame& game, const std::string& player);

/// The game's setting, else `$EMAIL`, else the user's name at the machine's.
std::string addressOfHost(storage::StoredGame& game);
void setAddressOfHost(storage::StoredGame& game, std::string_view address);

}  // namespace pbml::mail
