#include <fmt/core.h>

#include <algorithm>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "core/json/writer.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/report/wording.hpp"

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
  size_t width = 0;
  for (const storage::PlayerStatus& player : status.players) width = std::max(width, displayWidth(player.seat.name));
  for (const storage::PlayerStatus& player : status.players) {
    const std::string padding(width - displayWidth(player.seat.name), ' ');
    text += fmt::format("  {}{}  {}\n", player.seat.name, padding, situationOf(player));
  }
  const std::vector<std::string> awaited = status.awaited();
  return text + (awaited.empty() ? "Ready to run.\n" : "Waiting for " + host::listInWords(awaited, "and") + ".\n");
}

std::string statusAsJson(const storage::Status& status) {
  const storage::Entry& head = status.head;
  std::string text;
  JsonWriter json(text, JsonLayout::Spaced);
  json.object([&] {
    json.member("turn", head.turn);
    json.member("turnName", head.turnName);
    json.member("turnToOrder", head.turnToOrder());
    json.memberOrNull("waitingStep", head.waitingStep);
    json.member("over", head.over);
    json.member("awaited", status.awaited());
    json.key("players").list(status.players, [&](const storage::PlayerStatus& player) {
      json.object([&] {
        json.member("name", player.seat.name);
        json.member("bot", player.seat.bot);
        json.member("playing", player.seat.playing);
        json.member("hasOrders", player.hasOrders);
        json.member("winner", player.seat.winner);
      });
    });
  });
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
