#pragma once

#include <filesystem>
#include <string>

#include "cli/common/command.hpp"
#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"

namespace pbml::cli {

/// A command whose first argument is a world.
class WorldCommand : public Command {
 protected:
  WorldCommand(std::string name, std::string summary, const std::string& valueName = "WORLD",
               std::string help = "The world's folder");

  const std::filesystem::path& path() const { return path_; }
  LoadOptions& loadOptions() { return loadOptions_; }

  Compilation compileWorld(const CompileOptions& options = {}) const;
  /// Compiles the world and writes its diagnostics. Throws `CommandError` if there is an error among them.
  Compilation compileOrFail() const;

 private:
  std::filesystem::path path_;
  LoadOptions loadOptions_;
};

/// "2 errors, 1 warning"; empty if there are none.
std::string tally(const Compilation& compilation);

}  // namespace pbml::cli
