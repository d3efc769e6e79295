#include "host/frontends/mail/outgoing.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/frontends/modules/load.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

namespace {

std::string sentSetting(const std::string& player) { return "mailed to " + player; }

/// A report is owed again if its text changes, as by a correction or a new token, and not for another's sake.
std::string markOfReport(storage::StoredGame& game, const std::string& player, const storage::Entry& entry) {
  return std::to_string(snapshot::checksum(game.reportText(player, "text", entry.turn)));
}

}  // namespace

std::string asSubject(std::string_view text) {
  std::string subject = escapeForTerminal(text);
  // A reader would decode what follows as an encoded word.
  for (size_t at = subject.find("=?"); at != std::string::npos; at = subject.find("=?", at))
    subject.insert(at + 1, " ");
  return subject;
}

std::vector<std::string> playersOwedReport(storage::StoredGame& game, const storage::Entry& entry, bool again) {
  const storage::Database& database = game.database();
  const std::vector<storage::SeatRow> seats = database.seats(entry.id);
  const std::vector<storage::SeatRow> before =
      database.seats(database.lastEntryOfTurn(entry.turn - 1).value_or(entry).id);
  std::vector<std::string> players;
  for (size_t index = 0; index < seats.size(); ++index) {
    const storage::SeatRow& seat = seats[index];
    if (seat.bot || (!seat.playing && index < before.size() && !before[index].playing)) continue;
    if (again || database.setting(sentSetting(seat.name)) != markOfReport(game, seat.name, entry))
      players.push_back(seat.name);
  }
  return players;
}

void noteReportSent(storage::StoredGame& game, const std::string& player, const storage::Entry& entry) {
  game.changeSetting(sentSetting(player), markOfReport(game, player, entry));
}

std::string answerAsMail(const Received& answered, const std::string& player, const std::string& text,
                         const Envelope& envelope) {
  constexpr size_t kLongestEcho = 200;
  const std::string subject = answered.subject.empty() ? "your orders" : abbreviate(answered.subject, kLongestEcho);
  const bool isPlainId = answered.id.size() <= kLongestEcho && isPrintableAscii(answered.id) &&
                         answered.id.find_first_of(" <>") == std::string::npos;
  return host::loadModule<MailModule>().compose(
      {.from = envelope.from,
       .to = envelope.to,
       .recipientName = player,
       .subject = asSubject(subject.starts_with("Re:") ? subject : "Re: " + subject),
       .text = text,
       .isAnswer = true,
       .answeredId = isPlainId ? answered.id : ""});
}

std::string reportAsMail(storage::StoredGame& game, const std::string& player, std::optional<int64_t> turn,
                         const Envelope& envelope) {
  constexpr size_t kLongestTurnName = 80;
  const storage::Entry entry = game.entry(turn);
  std::string subject = fmt::format("[{}] Turn {}", game.folder().name(), entry.turn);
  if (!entry.turnName.empty()) subject += fmt::format(" ({})", abbreviate(entry.turnName, kLongestTurnName));
  return host::loadModule<MailModule>().compose(
      {envelope.from, envelope.to, player, asSubject(subject + " for " + player),
       game.reportText(player, "text", entry.turn), game.reportText(player, "html", entry.turn),
       fmt::format("turn-{}.html", entry.turn)});
}

}  // namespace pbml::mail
