#include <fmt/core.h>

#include <algorithm>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "core/diagnostics/explain.hpp"
#include "core/text/nearest_name.hpp"
#include "core/text/unicode.hpp"

namespace pbml::cli {
namespace {

void listCodes() {
  size_t width = 0;
  for (const CodeInfo& info : kCodes) width = std::max(width, info.name.size());
  for (const CodeInfo& info : kCodes) {
    writeOutput(fmt::format("{:{}}  {:7}  {}\n", info.name, width, name(info.severity), info.summary));
  }
}

/// Also takes the name as a message shows it: `error[null-reference]`.
Code findCode(std::string_view word) {
  if (const size_t open = word.find('['); open != std::string_view::npos) {
    word = word.substr(open + 1, word.find(']', open) - open - 1);
  }
  if (const std::optional<Code> code = codeNamed(foldCase(word))) return *code;
  NearestName search(word);
  for (const CodeInfo& info : kCodes) search.consider(info.name);
  throw UsageError(
      fmt::format("there is no diagnostic `{}`{}\nRun `pbmlc explain` for the list.", word, search.suggestion()));
}

class ExplainCommand : public Command {
 public:
  ExplainCommand() : Command("explain", "Explain a diagnostic, with a wrong and a right example") {
    argument("NAME", "Its name, such as direct-assignment; without one, all are listed", code_);
  }

  ExitStatus run() override {
    if (code_) {
      writeOutput(explain(findCode(*code_)));
    } else {
      listCodes();
    }
    return ExitStatus::Done;
  }

 private:
  std::optional<std::string> code_;
};

}  // namespace

std::unique_ptr<Command> explainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace pbml::cli
