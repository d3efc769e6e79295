#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pbml {

/// Finds the name that a mistyped word most likely meant: the one fewest insertions, deletions, changes and swaps
/// away, ignoring letter case. Of equally near names it takes the least, so the order of candidates does not matter.
class NearestName {
 public:
  explicit NearestName(std::string_view word);

  void consider(std::string_view candidate);
  /// Nothing if no candidate was near enough to be a typing slip. Never the word itself.
  const std::optional<std::string>& best() const { return best_; }
  /// "; did you mean `name`?" to end a message with, or nothing.
  std::string suggestion() const { return best_ ? "; did you mean `" + *best_ + "`?" : ""; }

 private:
  /// The distance from the word to `letters_`, or more than `limit_`.
  size_t distance();

  std::string word_;
  std::u32string wordLetters_;
  std::u32string letters_;
  std::vector<size_t> rows_;
  size_t limit_ = 0;
  std::optional<std::string> best_;
};

template <typename Names>
std::optional<std::string> nearestName(std::string_view word, const Names& candidates) {
  NearestName search(word);
  for (const auto& candidate : candidates) search.consider(candidate);
  return search.best();
}

}  // namespace pbml
