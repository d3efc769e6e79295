#include <fmt/format.h>

#include <fmt/ranges.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/mail/addresses.hpp"
#include "host/storage/letters.hpp"
#include "host/storage/report_formats.hpp"

namespace pbml::cli {

namespace {

class ConfigCommand : public GameCommand {
 public:
  ConfigCommand() : GameCommand("config", "Show or change a game's settings") {
    option("--report-files", "LIST", "Which of text,json,html are written to reports/; or none", reportFiles_);
    option("--mail-from", "ADDRESS", "The address that sends reports and takes orders", mailFrom_);
    option("--messages", "on|off", "Whether players may write to one another (default off)", letters_);
  }

 private:
  ExitStatus runOnGame() override {
    if (mailFrom_) requireAddress(*mailFrom_);
    if (letters_ && !hasKey(*letters_, "on") && !hasKey(*letters_, "off"))
      throw UsageError(fmt::format("--messages takes on or off, not `{}`", *letters_));
    storage::StoredGame game(folder());
    if (letters_) storage::allowLetters(game, hasKey(*letters_, "on"));
    if (reportFiles_) {
      game.setReportFiles(formatsIn(*reportFiles_));
      game.mendReportFiles();
    }
    if (mailFrom_) mail::setAddressOfHost(game, *mailFrom_);
    const std::string files = fmt::format("{}", fmt::join(game.reportFiles(), ","));
    writeOutput(fmt::format("report-files {}\nmail-from {}\nmessages {}\n", files.empty() ? "none" : files,
                            mail::addressOfHost(game), storage::allowsLetters(game) ? "on" : "off"));
    return ExitStatus::Done;
  }

  static std::vector<std::string> formatsIn(std::string_view list) {
    std::vector<std::string> formats;
    if (hasKey(list, "none")) return formats;
    host::Words words(list);
    do {
      const std::string word = keyOf(words.nextBare());
      const auto* const format = std::ranges::find_if(storage::kReportFormats, [&](const storage::ReportFormat& known) {
        return known.name == word || known.extension == word;
      });
      if (format == storage::kReportFormats.end())
        throw UsageError(fmt::format("--report-files takes some of text,json,html, or none; not `{}`", list));
      formats.emplace_back(format->name);
    } while (!words.done());
    return formats;
  }

  std::optional<std::string> reportFiles_;
  std::optional<std::string> mailFrom_;
  std::optional<std::string> letters_;
};

}  // namespace

std::unique_ptr<Command> configCommand() { return std::make_unique<ConfigCommand>(); }

}  // namespace pbml::cli
