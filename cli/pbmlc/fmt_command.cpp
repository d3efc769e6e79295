#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "compiler/ide/format/format.hpp"
#include "compiler/input/load_world.hpp"
#include "compiler/input/parsed_world.hpp"
#include "core/io/file.hpp"

namespace pbml::cli {
namespace {

std::vector<std::filesystem::path> sourcesAt(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) {
    if (std::filesystem::exists(path, ignored) && !isSourceFileName(path)) {
      throw FileError("format", path, "it is neither a folder nor a .pbml file");
    }
    return {path};
  }
  std::vector<std::filesystem::path> files;
  for (const std::string& relative : listSources(path)) files.push_back((path / relative).lexically_normal());
  if (files.empty()) throw FileError("format", path, "it holds no .pbml file");
  return files;
}

class FmtCommand : public Command {
 public:
  FmtCommand() : Command("fmt", "Rewrite source files in the one layout") {
    argument("PATH", "A .pbml file, or a folder to search for them", paths_).required();
    flag("--check", "Change nothing: list the files that would change, and fail if there are any", check_);
  }

  ExitStatus run() override {
    ExitStatus status = ExitStatus::Done;
    for (const std::filesystem::path& path : paths_) {
      for (const std::filesystem::path& file : sourcesAt(path)) status = std::max(status, formatFile(file));
    }
    return status;
  }

 private:
  ExitStatus formatFile(const std::filesystem::path& path) const {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    const std::string bytes = readSourceBytes(path);
    const std::shared_ptr<const ast::File> tree = parseBytes(0, path.string(), bytes);
    const std::optional<std::string> formatted = ide::format(*tree);
    if (!formatted) {
      writeDiagnostics(tree->diagnostics, {{}, {tree->source}});
      writeMessage(fmt::format("{} has errors, and was left as it is\n", path.string()));
      return ExitStatus::BadInput;
    }
    if (*formatted == tree->source->text()) return ExitStatus::Done;
    if (check_) {
      writeOutput(path.string() + '\n');
      return ExitStatus::BadInput;
    }
    writeFile(path, fmt::format("{}{}", bytes.starts_with(kByteOrderMark) ? kByteOrderMark : "", *formatted));
    writeMessage(fmt::format("formatted {}\n", path.string()));
    return ExitStatus::Done;
  }

  std::vector<std::filesystem::path> paths_;
  bool check_ = false;
};

}  // namespace

std::unique_ptr<Command> fmtCommand() { return std::make_unique<FmtCommand>(); }

}  // namespace pbml::cli
