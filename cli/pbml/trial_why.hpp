#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/pbml/trial_run.hpp"

namespace pbml::cli {

struct WhyQuestion {
  std::string address;
  std::optional<int64_t> turn;
  /// Part of the name of a test, which is played in place of a trial.
  std::optional<std::string> test;
  bool withInactive = false;
};

/// `pbml why WORLD`. A run-time error or a failed test ends the story, and is told after it.
ExitStatus explainTrial(const std::filesystem::path& world, const WhyQuestion& question, const TrialOptions& trial,
                        const PlayOptions& play);

}  // namespace pbml::cli
