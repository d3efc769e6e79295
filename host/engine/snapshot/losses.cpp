#include "host/engine/snapshot/losses.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pbml::snapshot {
namespace {

bool dropCovers(const std::string& drop, const std::string& name) {
  return name == drop || name.ends_with("." + drop) || name.ends_with("::" + drop);
}

}  // namespace

void Losses::requireAllDropped() const {
  std::string list;
  std::string flags;
  for (const auto& loss : causes_) {
    if (std::ranges::any_of(dropped_, [&](const std::string& drop) { return dropCovers(drop, loss.first); })) continue;
    list += fmt::format("  {}: {}\n", loss.first, loss.second);
    flags += " --drop " + loss.first;
  }
  if (list.empty()) return;
  throw DataLoss(
      fmt::format("the new rules would lose data, so nothing was changed:\n{}"
                  "To keep what was renamed, write `was` in the rules. To let it go, add{}",
                  list, flags));
}

std::vector<std::string> Losses::needlessDrops() const {
  std::vector<std::string> needless;
  for (const std::string& drop : dropped_) {
    if (std::ranges::none_of(causes_, [&](const auto& loss) { return dropCovers(drop, loss.first); })) {
      needless.push_back(drop);
    }
  }
  return needless;
}

}  // namespace pbml::snapshot
