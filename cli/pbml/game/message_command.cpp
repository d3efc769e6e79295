#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sstream>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "core/io/file.hpp"
#include "core/text/terminal_text.hpp"
#include "host/frontends/mail/letters.hpp"
#include "host/storage/letters.hpp"

namespace pbml::cli {
namespace {

class MessageCommand : public GameCommand {
 public:
  MessageCommand() : GameCommand("message", "Send a player's message to others, or show those that they may read") {
    argument("PLAYER", "Who writes or reads", player_).required();
    argument("TEXT", "What they write (default: standard input)", text_);
    option("--to", "NAME", "Whom it is to, or `all`", recipients_);
  }

 private:
  ExitStatus runOnGame() override {
    if (text_ && recipients_.empty()) throw UsageError("say whom the message is to, with --to NAME or --to all");
    storage::StoredGame game(folder(), quietly());
    const std::string player = game.seatNamed(player_, game.entry()).name;
    if (recipients_.empty()) return show(storage::readLetters(game, player, 0));
    if (!storage::allowsLetters(game))
      throw storage::Refusal("messages are off in this game; `pbml config --messages on` turns them on");
    const std::string text = text_ ? *text_ : readStandardInput(host::kMaxOrderBytes);
    storage::sendLetter(game, {player, fmt::format("{}", fmt::join(recipients_, ",")), text});
    writeMessage("The message was sent.\n");
    return ExitStatus::Done;
  }

  /// The text is indented, so that none of it passes for a heading.
  static ExitStatus show(const std::vector<storage::Letter>& letters) {
    if (letters.empty()) writeMessage("There are no messages.\n");
    for (const storage::Letter& letter : letters) {
      writeOutput(mail::headingOf(letter) + ":\n");
      std::istringstream lines(letter.text);
      for (std::string line; std::getline(lines, line);) writeOutput("  " + escapeForTerminal(line) + '\n');
    }
    return ExitStatus::Done;
  }

  std::string player_;
  std::optional<std::string> text_;
  std::vector<std::string> recipients_;
};

}  // namespace

std::unique_ptr<Command> messageCommand() { return std::make_unique<MessageCommand>(); }

}  // namespace pbml::cli
