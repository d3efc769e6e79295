#include "host/frontends/mail/letters.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <sstream>

#include "core/text/terminal_text.hpp"
#include "core/text/typed_text.hpp"
#include "host/engine/report/wording.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/mail/order_finder.hpp"
#include "host/frontends/modules/load.hpp"
#include "host/storage/errors.hpp"

namespace pbml::mail {
namespace {

std::string mailedSetting(const std::string& player) { return "messages mailed to " + player; }

bool looksLikeToken(std::string_view word) {
  constexpr size_t kFewestDigits = 24;
  return word.size() >= kFewestDigits && word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<MailedLetter> letterBegunBy(storage::StoredGame& game, const std::string& line) {
  host::Words words(line);
  if (!hasKey(words.nextBare(), "message")) return std::nullopt;
  while (!words.done()) {
    const std::string word = keyOf(words.nextBare());
    if (!looksLikeToken(word)) continue;
    const std::optional<std::string> sender = game.playerWithToken(word);
    if (!sender) throw storage::Refusal("the line `message` does not have your token");
    if (!hasKey(words.nextBare(), "to"))
      throw storage::Refusal("write `message NAME TOKEN to` and some players, or `all`");
    return MailedLetter{*sender, std::string(words.remaining())};
  }
  return std::nullopt;
}

bool isHeaderOfOrders(const std::string& line) {
  const std::string key = keyOf(line);
  return key.starts_with("orders ") && looksLikeToken(std::string_view(key).substr(key.rfind(' ') + 1));
}

}  // namespace

std::optional<MailedLetter> findLetter(storage::StoredGame& game, const Received& message) {
  std::optional<MailedLetter> letter;
  bool hasOrders = false;
  bool hasEnded = false;
  std::istringstream lines(ownWordsOf(message));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const std::string clean = cleanLine(line);
    hasOrders = hasOrders || isHeaderOfOrders(clean);
    if (!letter) {
      letter = letterBegunBy(game, clean);
      continue;
    }
    hasEnded = hasEnded || isHeaderOfOrders(clean) || hasKey(clean, "end");
    if (!hasEnded) letter->text += line + '\n';
  }
  if (letter) letter->comesWithOrders = hasOrders;
  return letter;
}

std::vector<storage::Letter> lettersOwed(storage::StoredGame& game, const std::string& player) {
  const int64_t mailed = host::parseCount(game.database().setting(mailedSetting(player)).value_or("")).value_or(0);
  std::vector<storage::Letter> letters = storage::readLetters(game, player, mailed);
  std::erase_if(letters, [&](const storage::Letter& letter) { return letter.sender == player; });
  return letters;
}

void noteLetterSent(storage::StoredGame& game, const std::string& player, const storage::Letter& letter) {
  game.changeSetting(mailedSetting(player), std::to_string(letter.number));
}

std::string headingOf(const storage::Letter& letter) {
  return fmt::format("{} to {}, turn {}", letter.sender,
                     letter.recipients.empty() ? "all" : host::listInWords(letter.recipients, "and"), letter.turn);
}

std::string letterAsMail(storage::StoredGame& game, const std::string& player, const storage::Letter& letter,
                         const Envelope& envelope) {
  // The quotation marks keep a reply that copies this from passing a rival's words off as the player's orders.
  std::string text = headingOf(letter) + ":\n\n";
  std::istringstream lines(escapeLinesForTerminal(letter.text));
  for (std::string line; std::getline(lines, line);) text += "> " + line + '\n';
  text += fmt::format("\nTo answer, begin an e-mail with `message {} {} to {}`.\n", player, game.token(player),
                      letter.sender);
  return host::loadModule<MailModule>().compose(
      {envelope.from, envelope.to, player,
       asSubject(fmt::format("[{}] Message from {}", game.folder().name(), letter.sender)), text});
}

}  // namespace pbml::mail
