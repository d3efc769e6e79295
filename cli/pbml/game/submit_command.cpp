#include <fmt/core.h>

#include <algorithm>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/answer_text.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "core/io/file.hpp"
#include "core/text/terminal_text.hpp"
#include "host/frontends/mail/incoming.hpp"

namespace pbml::cli {
namespace {

class SubmitCommand : public GameCommand {
 public:
  SubmitCommand() : GameCommand("submit", "Check a player's orders, and keep them for the next turn") {
    argument("FILE", "The orders, as text or a whole e-mail (default: standard input)", file_);
    option("--player", "NAME", "Whose they are; without this, the header must have the player's token", player_);
    flag("--check", "Answer, but keep nothing", checkOnly_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder(), quietly());
    const std::string bytes = readOrders();
    const storage::Answer answer = mail::isMail(bytes)
                                       ? mail::submitMail(game, mail::parseMail(bytes), player_, checkOnly_)
                                       : game.submit({bytes, player_, checkOnly_});
    writeOutput(verdictsOf(answer));
    writeMessage(summaryOf(answer, checkOnly_));
    return countRefused(answer) == 0 && (checkOnly_ || answer.stored) ? ExitStatus::Done : ExitStatus::BadInput;
  }

  std::string readOrders() const {
    try {
      return !file_ || *file_ == "-" ? readStandardInput(mail::kMaxMailBytes) : readFile(*file_, mail::kMaxMailBytes);
    } catch (const FileError& error) {
      if (error.kind() != FileError::Kind::TooLarge) throw;
      throw storage::Refusal(host::oversizeSheet().fault + ", or 25 MiB for a whole e-mail");
    }
  }

  std::optional<std::filesystem::path> file_;
  std::optional<std::string> player_;
  bool checkOnly_ = false;
};

}  // namespace

std::unique_ptr<Command> submitCommand() { return std::make_unique<SubmitCommand>(); }

}  // namespace pbml::cli
