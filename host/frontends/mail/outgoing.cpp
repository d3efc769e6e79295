#include "host/frontends/mail/outgoing.hpp"

#include <fmt/core.h>

#include "core/text/terminal_text.hpp"
#include "host/frontends/modules/load.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

std::string reportAsMail(storage::StoredGame& game, const std::string& player, std::optional<int64_t> turn,
                         const Envelope& envelope) {
  constexpr size_t kLongestTurnName = 80;
  const storage::Entry entry = game.entry(turn);
  std::string subject = fmt::format("[{}] Turn {}", game.folder().name(), entry.turn);
  if (!entry.turnName.empty()) subject += fmt::format(" ({})", abbreviate(entry.turnName, kLongestTurnName));
  subject = escapeForTerminal(subject + " for " + player);
  // A reader would decode what follows as an encoded word.
  for (size_t at = subject.find("=?"); at != std::string::npos; at = subject.find("=?", at))
    subject.insert(at + 1, " ");
  return host::loadModule<MailModule>().compose(
      {envelope.from, envelope.to, player, subject, game.reportText(player, "text", entry.turn),
       game.reportText(player, "html", entry.turn), fmt::format("turn-{}.html", entry.turn)});
}

}  // namespace pbml::mail
