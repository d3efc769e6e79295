#include "host/engine/orders/finder.hpp"

#include <algorithm>

#include "core/text/nearest_name.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/orders/words.hpp"

namespace pbml::host {

std::span<const Listed> Finder::find(std::string_view word, const Classes& classes) {
  answer_.clear();
  if (const std::optional<int64_t> id = parseCount(word)) {
    const std::optional<Listed> listed = directory_.withId(*id);
    if (listed && std::ranges::binary_search(classes, listed->type)) return {&answer_.emplace_back(*listed), 1};
  }
  std::pair question(&classes, keyOf(word));
  if (const auto known = byName_.find(question); known != byName_.end()) return known->second;
  size_t namesakes = 0;
  for (const ClassId type : classes) namesakes += directory_.withName(type, question.second, answer_);
  if (namesakes <= 1) return answer_;
  std::ranges::sort(answer_, {}, &Listed::id);
  return byName_.emplace(std::move(question), answer_).first->second;
}

std::optional<std::string> Finder::nearest(std::string_view word, const Classes& classes) {
  constexpr size_t kMostComparisons = 200'000;
  // A word that is near no name may be short for one that begins alike.
  constexpr size_t kStartLength = 3;
  if (namesCompared_ > kMostComparisons || parseCount(word)) return std::nullopt;
  NearestName search(word);
  std::optional<std::string> sameStart;
  const std::string start = keyOf(word.substr(0, offsetOfCodePoint(word, kStartLength)));
  for (const ClassId type : classes) {
    const auto entry = names_.try_emplace(type);
    std::vector<std::string>& names = entry.first->second;
    if (entry.second) names = directory_.names(type);
    for (const std::string& name : names) {
      search.consider(name);
      const std::string_view nameStart = std::string_view(name).substr(0, offsetOfCodePoint(name, kStartLength));
      if (!sameStart && hasKey(nameStart, start)) sameStart = name;
    }
    namesCompared_ += names.size();
  }
  return search.best() ? search.best() : sameStart;
}

}  // namespace pbml::host
