#pragma once

#include <string_view>

#include "host/storage/stored_game.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

inline constexpr size_t kMaxMailBytes = size_t{25} << 20U;

/// Whether the bytes begin with the headers of an e-mail. An order such as `Argo: move Vega` has the shape of one too.
bool isMail(std::string_view bytes);

/// Throws `storage::Refusal` if it is past a limit or cannot be read.
Received parseMail(std::string_view message);

/// Submits the orders in an e-mail, and remembers where good ones came from. Throws `storage::Refusal` if it has none.
storage::Answer submitMail(storage::StoredGame& game, const Received& message, const std::optional<std::string>& player,
                           bool checkOnly);

}  // namespace pbml::mail
