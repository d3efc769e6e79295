#include "host/orders/finder.hpp"

#include <algorithm>

#include "core/text/nearest_name.hpp"
#include "host/orders/words.hpp"

namespace pbml::host {

std::span<const Listed> Finder::find(std::string_view word, const Classes& classes) {
  if (const std::optional<int64_t> id = parseCount(word)) {
    const std::optional<Listed> listed = directory_.withId(*id);
    if (listed && std::ranges::binary_search(classes, listed->type)) {
      byId_ = *listed;
      return {&byId_, 1};
    }
  }
  const auto entry = byName_.try_emplace({&classes, keyOf(word)});
  std::vector<Listed>& found = entry.first->second;
  if (entry.second) {
    for (const ClassId type : classes) directory_.withName(type, entry.first->first.second, found);
    std::ranges::sort(found, {}, &Listed::id);
  }
  return found;
}

std::optional<std::string> Finder::nearest(std::string_view word, const Classes& classes) {
  constexpr size_t kMostComparisons = 200'000;
  if (namesCompared_ > kMostComparisons || parseCount(word)) return std::nullopt;
  NearestName search(word);
  for (const ClassId type : classes) {
    const auto entry = names_.try_emplace(type);
    std::vector<std::string>& names = entry.first->second;
    if (entry.second) names = directory_.names(type);
    for (const std::string& name : names) search.consider(name);
    namesCompared_ += names.size();
  }
  return search.best();
}

}  // namespace pbml::host
