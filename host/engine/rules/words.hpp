#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/text/typed_text.hpp"

namespace pbml::host {

/// Why a line cannot be understood, in words for its player.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A name that fits no object which the player sees, or fits several. It might do later in the turn.
class UnknownName : public Refusal {
 public:
  using Refusal::Refusal;
};

/// A player's text as a message repeats it: in backticks, and cut short.
std::string echo(std::string_view text);
/// "; did you mean `x`?", or nothing.
std::string suggestion(const std::optional<std::string>& nearest);

/// What is between the quotes, if the text has one at each end.
std::string_view withoutQuotes(std::string_view text);

/// Of digits alone.
std::optional<int64_t> parseCount(std::string_view text);

struct Word {
  std::string_view text;
  bool quoted = false;
};

/// Takes a clean line apart at spaces and commas.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) { skipSeparators(); }

  bool done() const { return text_.empty(); }
  std::string_view remaining() const { return text_; }
  /// Pays no heed to quotes. Empty at the end.
  std::string_view nextBare();
  /// These two throw `Refusal` at a quote that is not closed.
  Word next();
  Word rest();

 private:
  void skipSeparators();
  size_t closingQuote() const;

  std::string_view text_;
};

/// The colon that could end a subject, or `npos`.
size_t findSubjectColon(std::string_view line);

/// In the order of `kOrderKeywords`.
enum class Keyword : uint8_t { Orders, Turn, End, Repeat, Cancel, Stops, Pass, None };

/// What a clean line begins with. In `End Game: move`, the word is only part of a name.
Keyword keywordOf(std::string_view line);
/// Adds to the reason for a refusal how to mend the line, if it has a habit of other games' notations.
std::string withAdvice(std::string reason, std::string_view line);

/// All but the first word.
std::string_view afterKeyword(std::string_view line);

}  // namespace pbml::host
