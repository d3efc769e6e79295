#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "core/json/writer.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/report/wording.hpp"
#include "host/frontends/status/status_json.hpp"

namespace pbml::cli {
namespace {

std::string_view situationOf(const storage::PlayerStatus& player) {
  if (!player.seat.playing) return "out of the game";
  if (player.hasOrders) return "has sent orders";
  if (player.seat.bot) return "a bot";
  return player.awaited() ? "no orders yet" : "need not order now";
}

std::string statusAsText(storage::StoredGame& game, const storage::Status& status) {
  const storage::Entry& head = status.head;
  std::string text = turnTitle(head) + (head.waiting() ? " is under way.\n" : " is done.\n") + standingOf(game, head);
  if (head.over) return text;
  text += fmt::format("Orders are being taken for turn {}.\n", head.turnToOrder());
  if (status.clock.paused()) text += "The game is paused.\n";
  text += deadlineText(status.clock);
  size_t width = 0;
  for (const storage::PlayerStatus& player : status.players) width = std::max(width, displayWidth(player.seat.name));
  for (const storage::PlayerStatus& player : status.players) {
    const std::string padding(width - displayWidth(player.seat.name), ' ');
    const std::string missed =
        player.missedTurns == 0 ? "" : "; has missed " + countOf(static_cast<size_t>(player.missedTurns), "turn");
    text += fmt::format("  {}{}  {}{}\n", player.seat.name, padding, situationOf(player), missed);
  }
  const std::vector<std::string> awaited = status.awaited();
  if (!awaited.empty()) return text + "Waiting for " + host::listInWords(awaited, "and") + ".\n";
  if (status.clock.paused()) return text + "Ready to run, after `pbml resume`.\n";
  return text + (status.clock.held ? "Ready to run. A server waits for new orders, the deadline or `pbml resume`.\n"
                                   : "Ready to run.\n");
}

std::string statusAsJson(const storage::Status& status) {
  std::string text;
  JsonWriter json(text, JsonLayout::Spaced);
  json.object([&] { host::writeStatusMembers(json, status); });
  return text + '\n';
}

class StatusCommand : public GameCommand {
 public:
  StatusCommand() : GameCommand("status", "Show the turn, who has sent orders, and who is waited for") {
    option("--format", "FORMAT", "The format (default text)", format_).oneOf({"text", "json"});
    flag("--tokens", "Instead, print each player's token", tokens_);
  }

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder());
    const storage::Status status = game.status();
    if (tokens_) {
      for (const storage::PlayerStatus& player : status.players) {
        writeOutput(fmt::format("{} {}\n", player.seat.name, game.database().token(player.seat.name)));
      }
    } else {
      writeOutput(format_ == "json" ? statusAsJson(status) : statusAsText(game, status));
    }
    writeWarnings(status.strays);
    return ExitStatus::Done;
  }

  std::string format_ = "text";
  bool tokens_ = false;
};

}  // namespace

std::unique_ptr<Command> statusCommand() { return std::make_unique<StatusCommand>(); }

}  // namespace pbml::cli
