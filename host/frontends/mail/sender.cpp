#include "host/frontends/mail/sender.hpp"

#include <algorithm>

#include "host/engine/rules/words.hpp"
#include "host/frontends/mail/addresses.hpp"

namespace pbml::mail {

std::optional<std::string> playerBehind(storage::StoredGame& game, const Received& message) {
  std::string text;
  for (const TextPart& part : message.parts) text += part.bytes;
  std::ranges::transform(text, text.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  // Text in UTF-16 has a NUL beside each letter of a token.
  std::erase(text, '\0');
  std::optional<std::string> byAddress;
  for (const storage::SeatRow& seat : game.database().seats(game.entry().id)) {
    if (text.find(game.database().token(seat.name)) != std::string::npos) return seat.name;
    const std::optional<std::string> address = addressOfPlayer(game, seat.name);
    if (address && keyOf(*address) == keyOf(message.replyAddress)) byAddress = seat.name;
  }
  return byAddress;
}

}  // namespace pbml::mail
