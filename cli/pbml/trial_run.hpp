#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "cli/pbml/play_options.hpp"

namespace pbml::cli {

/// What `pbml run` takes for a world but not for a game's folder.
struct TrialOptions {
  /// The seats, the seed and the phases.
  void addSettingTo(Command& command);
  void addOrdersTo(Command& command);
  /// All of them.
  void addTo(Command& command);
  /// Whether any of them was given.
  bool any() const { return !seating.empty() || seed || orders || dump || report || format || phasesFile; }

  SeatingOptions seating;
  std::optional<std::string> seed;
  std::optional<std::filesystem::path> orders;
  bool dump = false;
  std::optional<std::string> report;
  std::optional<std::string> format;
  std::optional<std::filesystem::path> phasesFile;
};

/// Plays a game in memory: set-up, then up to that many turns.
ExitStatus runTrial(const std::filesystem::path& world, int64_t turns, const TrialOptions& trial,
                    const PlayOptions& play);

}  // namespace pbml::cli
