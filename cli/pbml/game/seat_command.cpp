#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/frontends/mail/addresses.hpp"

namespace pbml::cli {

namespace {

class SeatCommand : public GameCommand {
 public:
  SeatCommand() : GameCommand("seat", "Change a player's token or address, hand their seat over, or retire it") {
    argument("NAME", "The player", player_).required();
    flag("--new-token", "Shut their token out, and print a new one", newToken_);
    option("--address", "ADDRESS", "Where `pbml mail` sends their reports", address_);
    flag("--bot", "Let a bot play for them", bot_);
    addStrategies("Let a bot play for them so");
    flag("--human", "Take the seat back from the bot", human_);
    flag("--remove", "Put them out of the game", remove_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    bot_ = bot_ || strategyOf(player_);
    const auto changes = std::ranges::count(std::array{bot_, human_, remove_}, true);
    if (changes > 1) throw UsageError("give only one of --bot, --human and --remove");
    if (changes == 0 && !newToken_ && !address_)
      throw UsageError("say what to do: --new-token, --address, --bot, --strategy, --human or --remove");
    if (address_) requireAddress(*address_);

    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    const std::string player = game.seatNamed(player_, game.entry()).name;
    if (changes == 1) changeSeat(game, player);
    if (address_) {
      mail::rememberAddress(game, player, *address_);
      writeMessage(fmt::format("{}'s reports will go to {}.\n", player, *address_));
    }
    if (newToken_) {
      writeOutput(fmt::format("{} {}\n", player, game.replaceToken(player)));
      game.republish();
      writeMessage(fmt::format("The old token is shut out. {}'s reports now have the new one.\n", player));
      if (game.submittedOrders(player))
        writeWarnings({"the orders that were sent with the old token stand until new ones come"});
    }
    return ExitStatus::Done;
  }

  void changeSeat(storage::StoredGame& game, const std::string& player) const {
    using Kind = storage::SeatChange::Kind;
    const Kind handover = bot_ ? Kind::Bot : Kind::Human;
    game.changeSeat({remove_ ? Kind::Remove : handover, player}, strategyOf(player));
    publishAfter(game, "the seat is changed");
    const std::string_view playedBy = bot_ ? "is now played by a bot" : "is now played by a person";
    writeMessage(fmt::format("{} {}.\n", player, remove_ ? "is out of the game" : playedBy));
  }

  std::string player_;
  std::optional<std::string> address_;
  bool newToken_ = false;
  bool bot_ = false;
  bool human_ = false;
  bool remove_ = false;
};

}  // namespace

std::unique_ptr<Command> seatCommand() { return std::make_unique<SeatCommand>(); }

}  // namespace pbml::cli
