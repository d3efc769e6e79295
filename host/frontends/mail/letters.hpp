#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/frontends/mail/outgoing.hpp"
#include "host/storage/letters.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

/// What follows the line `message NAME TOKEN to NAMES` in an e-mail, up to a line `end` or a header of orders.
struct MailedLetter {
  std::string sender;
  std::string recipients;
  std::string text = {};
  /// Whether the e-mail seems to have orders too.
  bool comesWithOrders = false;
};

/// Throws `storage::Refusal` if there is such a line with a wrong token.
std::optional<MailedLetter> findLetter(storage::StoredGame& game, const Received& message);

/// Those from others that the player has not been mailed.
std::vector<storage::Letter> lettersOwed(storage::StoredGame& game, const std::string& player);
void noteLetterSent(storage::StoredGame& game, const std::string& player, const storage::Letter& letter);

/// A message for `sendmail -t`.
std::string letterAsMail(storage::StoredGame& game, const std::string& player, const storage::Letter& letter,
                         const Envelope& envelope);

/// `ann to bob and cy, turn 3`.
std::string headingOf(const storage::Letter& letter);

}  // namespace pbml::mail
