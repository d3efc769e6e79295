#include "host/engine/names/finder.hpp"

#include <algorithm>

#include "core/debug/assert.hpp"
#include "core/text/nearest_name.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::host {

std::span<const Listed> Finder::find(Word word, const Classes& classes) {
  if (const std::optional<Listed> aliased = directory_.withAlias(word.text)) {
    answer_.assign(directory_.isOf(*aliased, classes) ? 1 : 0, *aliased);
    return answer_;
  }
  const std::optional<int64_t> id = parseCount(word.text);
  if (!id || word.quoted || !directory_.hasBeenId(*id)) {
    const std::span<const Listed> named = findName(word.text, classes);
    if (!id || !named.empty()) return named;
  }
  answer_.clear();
  const std::optional<Listed> listed = directory_.withId(*id);
  if (listed && directory_.isOf(*listed, classes)) answer_.push_back(*listed);
  return answer_;
}

std::optional<Listed> Finder::withId(int64_t id) {
  const std::optional<Listed> listed = directory_.withId(id);
  return listed ? listed : directory_.aliasedWithId(id);
}

std::optional<Listed> Finder::onlyOwnAmong(std::span<const Listed> namesakes) {
  PBML_ASSERT(namesakes.data() != answer_.data(), "Answers with several objects are the remembered ones.");
  const auto known = onlyOwn_.try_emplace(namesakes.data());
  const auto isOwn = [&](const Listed& listed) { return directory_.isOwn(listed); };
  if (known.second && std::ranges::count_if(namesakes, isOwn) == 1)
    known.first->second = *std::ranges::find_if(namesakes, isOwn);
  return known.first->second;
}

std::shared_ptr<const std::vector<vm::Ref>> Finder::objectsOf(std::span<const Listed> namesakes) {
  std::shared_ptr<const std::vector<vm::Ref>>& known = objects_[namesakes.data()];
  if (known) return known;
  std::vector<vm::Ref> objects;
  for (const Listed& listed : namesakes) {
    if (listed.object != vm::kNull) objects.push_back(listed.object);
  }
  // Hidden numbers are in no order of the objects.
  std::ranges::sort(objects);
  return known = std::make_shared<const std::vector<vm::Ref>>(std::move(objects));
}

std::string Finder::hintFor(std::string_view word, const Classes& classes) {
  if (!parseCount(word)) return suggestion(nearest(word, classes));
  return findName(word, classes).empty() ? "" : "; a number is an id, so put a name that is a number in quotes";
}

std::span<const Listed> Finder::findName(std::string_view name, const Classes& classes) {
  answer_.clear();
  std::pair question(&classes, keyOf(name));
  if (const auto known = byName_.find(question); known != byName_.end()) return known->second;
  size_t namesakes = 0;
  for (const ClassId type : classes) namesakes += directory_.withName(type, question.second, answer_);
  std::erase_if(answer_, [&](const Listed& listed) { return !directory_.isOf(listed, classes); });
  if (namesakes <= 1) return answer_;
  std::ranges::sort(answer_, {}, &Listed::id);
  return byName_.emplace(std::move(question), answer_).first->second;
}

std::optional<std::string> Finder::nearest(std::string_view word, const Classes& classes) {
  constexpr size_t kMostComparisons = 200'000;
  // A word that is near no name may be short for one that begins alike.
  constexpr size_t kStartLength = 3;
  if (namesCompared_ > kMostComparisons) return std::nullopt;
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
