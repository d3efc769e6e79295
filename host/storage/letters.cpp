#include "host/storage/letters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <sstream>

#include "core/text/decode.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/typed_text.hpp"
#include "core/text/utf8.hpp"
#include "host/storage/errors.hpp"

namespace pbml::storage {
namespace {

constexpr std::string_view kLettersSetting = "messages";

struct Ration {
  std::chrono::seconds period;
  int64_t letters;
  std::string_view words;
};
constexpr std::array kRations = {Ration{std::chrono::minutes(1), 20, "a minute"},
                                 Ration{std::chrono::days(1), 500, "a day"}};

int64_t nanosecondsOf(Moment moment) { return std::chrono::nanoseconds(moment.time_since_epoch()).count(); }

std::string textOfLetter(std::string_view bytes, std::string_view token) {
  const Refusal tooLong(fmt::format("a message may have at most {} characters", kLongestLetter));
  if (bytes.size() > 16 * kLongestLetter) throw Refusal(tooLong);
  std::string text = decodeText(bytes, Fallback::Windows1252).text;
  std::erase(text, '\r');
  text.erase(text.find_last_not_of(" \t\n") + 1);
  text.erase(0, text.find_first_not_of(" \t\n"));
  if (text.empty()) throw Refusal("the message is empty");
  if (countCodePoints(text) > kLongestLetter) throw Refusal(tooLong);
  if (keyOf(text).find(token) != std::string::npos)
    throw Refusal("the message holds your token, with which its readers could play as you, so it was not sent");
  return text;
}

/// A player whom the sender does not see gets the same answer as one who does not exist.
std::vector<std::string> recipientsAmong(const Status& known, const LetterToSend& letter, const std::string& sender) {
  std::vector<std::string> names;
  std::istringstream list(letter.recipients);
  for (std::string item; std::getline(list, item, ',');) {
    const std::string_view name = trimSpaces(item);
    if (name.empty()) continue;
    const auto found = std::ranges::find_if(
        known.players, [key = keyOf(name)](const PlayerStatus& player) { return hasKey(player.seat.name, key); });
    if (found == known.players.end() && hasKey(name, "all")) return {};
    if (found == known.players.end() || found->seat.name == sender)
      throw Refusal(fmt::format("you know of no other player `{}`", escapeForTerminal(abbreviate(name, 50))));
    if (std::ranges::find(names, found->seat.name) == names.end()) names.push_back(found->seat.name);
  }
  if (names.empty()) throw Refusal("say whom the message is to: some players, or `all`");
  return names;
}

void checkRations(const Connection& sql, const std::string& sender, Moment now) {
  for (const Ration& ration : kRations) {
    const int64_t sent = sql.integer("SELECT count(*) FROM letters WHERE sender = ? AND time > ?", sender,
                                     nanosecondsOf(now - ration.period));
    if (sent >= ration.letters)
      throw TooOften(fmt::format("the limit is {} messages {}; send this one later", ration.letters, ration.words));
  }
}

}  // namespace

bool allowsLetters(StoredGame& game) { return game.database().setting(kLettersSetting) == "on"; }

void allowLetters(StoredGame& game, bool allowed) { game.changeSetting(kLettersSetting, allowed ? "on" : "off"); }

void sendLetter(StoredGame& game, const LetterToSend& letter) {
  const Transaction transaction = game.beginChange();
  const Connection& sql = game.database().connection();
  if (!allowsLetters(game)) throw Refusal("the host has not turned messages on in this game");
  const Status known = game.statusSeenBy(letter.sender);
  const std::string sender = game.seatNamed(letter.sender, known.head).name;
  if (!letter.request.empty() &&
      sql.integer("SELECT count(*) FROM letters WHERE sender = ? AND request = ?", sender, letter.request) != 0)
    return;
  const std::string text = textOfLetter(letter.bytes, game.token(sender));
  const std::vector<std::string> recipients = recipientsAmong(known, letter, sender);
  const Moment now = currentMoment();
  checkRations(sql, sender, now);

  sql.execute("INSERT INTO letters (turn, sender, recipients, request, time, text) VALUES (?, ?, ?, ?, ?, ?)",
              known.head.turnToOrder(), sender, fmt::format("{}", fmt::join(recipients, "\n")), letter.request,
              nanosecondsOf(now), text);
  const int64_t id = sql.lastRowId();
  for (const SeatRow& seat : game.database().seats(known.head.id)) {
    if (recipients.empty() || seat.name == sender || std::ranges::find(recipients, seat.name) != recipients.end())
      sql.execute("INSERT INTO letter_readers VALUES (?, ?, ?)", seat.name, countLetters(game, seat.name) + 1, id);
  }
  transaction.commit();
}

int64_t countLetters(StoredGame& game, std::string_view player) {
  return game.database().connection().integer("SELECT max(number) FROM letter_readers WHERE player = ?", player);
}

std::vector<Letter> readLetters(StoredGame& game, std::string_view player, int64_t after, int64_t most) {
  Statement row = game.database().connection().query(
      "SELECT number, turn, time, sender, recipients, text FROM letter_readers JOIN letters ON letter = id "
      "WHERE player = ? AND number > ? ORDER BY number LIMIT ?",
      player, after, most);
  std::vector<Letter> letters;
  while (row.next()) {
    const Moment time(std::chrono::duration_cast<std::chrono::seconds>(std::chrono::nanoseconds(row.integer(2))));
    Letter& letter = letters.emplace_back(Letter{row.integer(0), row.integer(1), time, row.text(3), {}, row.text(5)});
    std::istringstream names(row.text(4));
    for (std::string name; std::getline(names, name);) letter.recipients.push_back(name);
  }
  return letters;
}

}  // namespace pbml::storage
