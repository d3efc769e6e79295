#pragma once

#include <optional>
#include <string>

#include "host/storage/stored_game.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

/// Each passes `isAddress`; `to` may be empty.
struct Envelope {
  std::string from;
  std::string to;
};

/// The people who are in the game, or were when this turn began, and have not been mailed the entry's report. With
/// `again`, it does not matter whether they have.
std::vector<std::string> playersOwedReport(storage::StoredGame& game, const storage::Entry& entry, bool again);
void noteReportSent(storage::StoredGame& game, const std::string& player, const storage::Entry& entry);

/// Makes any text fit to be a subject.
std::string asSubject(std::string_view text);

/// A message for `sendmail -t` that answers another.
std::string answerAsMail(const Received& answered, const std::string& player, const std::string& text,
                         const Envelope& envelope);

/// A message for `sendmail -t`: the text report, with the HTML one attached.
std::string reportAsMail(storage::StoredGame& game, const std::string& player, std::optional<int64_t> turn,
                         const Envelope& envelope);

}  // namespace pbml::mail
