#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/frontends/mail/addresses.hpp"
#include "host/frontends/mail/outgoing.hpp"
#include "host/storage/report_formats.hpp"

namespace pbml::cli {
namespace {

class ReportCommand : public GameCommand {
 public:
  ReportCommand() : GameCommand("report", "Print what a player may know") {
    std::vector<std::string> formats;
    formats.reserve(storage::kReportFormats.size() + 1);
    for (const storage::ReportFormat& format : storage::kReportFormats) formats.emplace_back(format.name);
    formats.emplace_back("eml");
    argument("PLAYER", "Whose report", player_);
    addTurnOption(turn_);
    option("--format", "FORMAT", "The report's format (default text)", format_).oneOf(std::move(formats));
    option("--to", "ADDRESS", "For eml: the player's address (default: where they last mailed orders from)", to_);
    option("--from", "ADDRESS", "For eml: the address that takes orders (default: see `pbml config`)", from_);
    flag("--write", "Instead, write all of the turn's files in reports/ again", write_);
  }

 private:
  ExitStatus runOnGame() override {
    if (write_ == player_.has_value()) throw UsageError("name a player, or give --write for all the turn's files");
    for (const std::optional<std::string>& address : {to_, from_}) {
      if (address && format_ != "eml") throw UsageError("--to and --from are for --format eml");
      if (address) requireAddress(*address);
    }
    storage::StoredGame game(folder(), quietly());
    if (player_) {
      writeOutput(format_ == "eml" ? reportAsMail(game, *player_) : game.reportText(*player_, format_, turn_));
    } else {
      writeWarnings(game.publish(turn_));
      writeMessage(fmt::format("Wrote the reports in {}.\n", game.folder().reports(game.entry(turn_).turn).string()));
    }
    return ExitStatus::Done;
  }

  std::string reportAsMail(storage::StoredGame& game, std::string_view name) const {
    const std::string player = game.seatNamed(name, game.entry(turn_)).name;
    const std::string to = to_ ? *to_ : mail::addressOfPlayer(game, player).value_or("");
    if (to.empty()) writeWarnings({player + " has mailed no orders yet, so the message has no address; give --to"});
    return mail::reportAsMail(game, player, turn_, {from_ ? *from_ : mail::addressOfHost(game), to});
  }

  std::optional<std::string> player_;
  std::optional<std::string> to_;
  std::optional<std::string> from_;
  std::optional<int64_t> turn_;
  std::string format_ = "text";
  bool write_ = false;
};

}  // namespace

std::unique_ptr<Command> reportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace pbml::cli
