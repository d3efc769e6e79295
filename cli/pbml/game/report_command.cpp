#include <fmt/core.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/storage/report_formats.hpp"

namespace pbml::cli {
namespace {

class ReportCommand : public GameCommand {
 public:
  ReportCommand() : GameCommand("report", "Print what a player may know") {
    std::vector<std::string> formats;
    formats.reserve(storage::kReportFormats.size());
    for (const storage::ReportFormat& format : storage::kReportFormats) formats.emplace_back(format.name);
    argument("PLAYER", "Whose report", player_);
    addTurnOption(turn_);
    option("--format", "FORMAT", "The report's format (default text)", format_).oneOf(std::move(formats));
    flag("--write", "Instead, write all of the turn's files in reports/ again", write_);
  }

 private:
  ExitStatus runOnGame() override {
    if (write_ == player_.has_value()) throw UsageError("name a player, or give --write for all the turn's files");
    storage::StoredGame game(folder(), quietly());
    if (player_) {
      writeOutput(game.reportText(*player_, format_, turn_));
    } else {
      writeWarnings(game.publish(turn_));
      writeMessage(fmt::format("Wrote the reports in {}.\n", game.folder().reports(game.entry(turn_).turn).string()));
    }
    return ExitStatus::Done;
  }

  std::optional<std::string> player_;
  std::optional<int64_t> turn_;
  std::string format_ = "text";
  bool write_ = false;
};

}  // namespace

std::unique_ptr<Command> reportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace pbml::cli
