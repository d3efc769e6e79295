#pragma once

#include <optional>
#include <string>

#include "host/storage/stored_game.hpp"

namespace pbml::mail {

/// Each passes `isAddress`; `to` may be empty.
struct Envelope {
  std::string from;
  std::string to;
};

/// A message for `sendmail -t`: the text report, with the HTML one attached.
std::string reportAsMail(storage::StoredGame& game, const std::string& player, std::optional<int64_t> turn,
                         const Envelope& envelope);

}  // namespace pbml::mail
