#include <fmt/core.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/shell_word.hpp"
#include "core/io/file.hpp"
#include "embedded/starter_world.hpp"

namespace pbml::cli {
namespace {

class InitCommand : public Command {
 public:
  InitCommand() : Command("init", "Write a small world to start from") {
    argument("DIR", "The folder to put it in", folder_).required();
  }

  ExitStatus run() override {
    for (const EmbeddedFile& file : embedded::starterWorld()) {
      const std::filesystem::path path = folder_ / file.path;
      if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
        throw UsageError(
            fmt::format("{} already exists, so nothing was written; choose another folder", path.string()));
      }
    }
    createFolders(folder_);
    for (const EmbeddedFile& file : embedded::starterWorld()) writeFile(folder_ / file.path, file.content);
    writeMessage(
        fmt::format("Wrote a world in {0}. Try:\n"
                    "  pbml serve {0} --player me --bot rival --strategy search\n"
                    "  pbml run {0} --bot ann --bot bob --turns 3 --report ann\n"
                    "  pbml test {0}\n",
                    shellWord(folder_.string())));
    return ExitStatus::Done;
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace

std::unique_ptr<Command> initCommand() { return std::make_unique<InitCommand>(); }

}  // namespace pbml::cli
