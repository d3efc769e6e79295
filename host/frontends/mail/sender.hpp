#pragma once

#include <optional>
#include <string>

#include "host/storage/stored_game.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

/// The player whose token stands anywhere in the message, or else whose address it comes from. Only such a message is
/// answered. This proves nothing about whose orders it holds.
std::optional<std::string> playerBehind(storage::StoredGame& game, const Received& message);

}  // namespace pbml::mail
