#include "core/text/nearest_name.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <numeric>

#include "core/text/utf8.hpp"

namespace pbml {
namespace {

constexpr size_t kMostEdits = 3;
/// Nobody mistypes a longer word, and comparing two takes quadratic time.
constexpr size_t kLongestWord = 128;

void assignLowerCase(std::u32string& letters, std::string_view text) {
  letters.clear();
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    letters += static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(next.value)));
    offset += next.length;
  }
}

}  // namespace

NearestName::NearestName(std::string_view word) : word_(word) {
  assignLowerCase(wordLetters_, word);
  limit_ = std::min(kMostEdits, (wordLetters_.size() + 1) / 3);
}

void NearestName::consider(std::string_view candidate) {
  const size_t wanted = wordLetters_.size();
  if (wanted > kLongestWord || candidate.size() + limit_ < wanted) return;
  const size_t length = countCodePoints(candidate);
  if (length > wanted + limit_ || length + limit_ < wanted || candidate == word_) return;

  assignLowerCase(letters_, candidate);
  const size_t edits = distance();
  if (edits > limit_ || (edits == limit_ && best_ && *best_ <= candidate)) return;
  limit_ = edits;
  best_ = candidate;
}

size_t NearestName::distance() {
  const std::u32string& word = wordLetters_;
  const size_t width = word.size() + 1;
  rows_.resize(3 * width);
  size_t* older = rows_.data();
  size_t* above = older + width;
  size_t* row = above + width;
  std::iota(above, above + width, size_t{0});
  for (size_t i = 1; i <= letters_.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j < width; ++j) {
      const size_t change = letters_[i - 1] == word[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      const bool swapped = i > 1 && j > 1 && letters_[i - 1] == word[j - 2] && letters_[i - 2] == word[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    if (*std::min_element(row, row + width) > limit_) return limit_ + 1;
    std::swap(older, above);
    std::swap(above, row);
  }
  return above[width - 1];
}

}  // namespace pbml
