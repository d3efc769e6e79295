#include "compiler/ide/format/token_writer.hpp"

#include <algorithm>

namespace pbml::ide {

void TokenWriter::token() {
  writeSpacing();
  const uint32_t begin = tokens_[next_++].begin;
  while (next().inString) ++next_;
  written_ = tokens_[next_ - 1].end();
  while (nextComment_ < comments_.size() && comments_[nextComment_].begin < written_) ++nextComment_;
  document_.text(text_.substr(begin, written_ - begin));
  spacing_ = Spacing::Usual;
  writeTrailingComments();
}

void TokenWriter::upTo(uint32_t offset) {
  while (next().begin < offset) token();
}

void TokenWriter::upTo(std::string_view spelling) {
  while (!next().is(spelling) && next().kind != syntax::TokenKind::End) token();
}

void TokenWriter::lineBreak(Break kind) { writeBreakWithComments(kind, false); }

void TokenWriter::itemBreak(Break kind) { writeBreakWithComments(kind, true); }

void TokenWriter::closingBreak(Break kind) {
  for (bool first = true; hasCommentsAhead(); first = false) {
    writeBreak(Break::Always, comments_[nextComment_].begin, !first || !tokens_[next_ - 1].isAny({"{", "(", "["}));
    writeComment();
    writeTrailingComments();
    mustBreak_ = true;
  }
  indent(-kBlockIndent);
  lineBreak(kind);
}

void TokenWriter::beginGroup(Wrap wrap) {
  // Comments before a group's first token must not count as part of it.
  writeSpacing();
  document_.beginGroup(wrap);
}

void TokenWriter::finish() {
  while (hasCommentsAhead()) {
    writeBreak(Break::Always, comments_[nextComment_].begin, true);
    writeComment();
    writeTrailingComments();
  }
  writeBreak(Break::Always, written_, false);
}

bool TokenWriter::hasCommentsAhead() const {
  return nextComment_ < comments_.size() && comments_[nextComment_].begin < next().begin;
}

size_t TokenWriter::lineEndingsBefore(uint32_t offset) const {
  const std::string_view gap = text_.substr(written_, offset - written_);
  return static_cast<size_t>(std::max(std::ranges::count(gap, '\n'), std::ranges::count(gap, '\r')));
}

void TokenWriter::writeBreak(Break kind, uint32_t before, bool keepBlank) {
  if (written_ == 0) return;
  const bool blank = keepBlank && lineEndingsBefore(before) > 1;
  document_.lineBreak(mustBreak_ || blank ? Break::Always : kind);
  if (blank) document_.lineBreak(Break::Always);
  mustBreak_ = false;
}

/// The comments ahead all start a line, or follow one that does.
void TokenWriter::writeBreakWithComments(Break kind, bool keepBlank) {
  if (spacing_ == Spacing::Written) return;
  spacing_ = Spacing::Written;
  if (!hasCommentsAhead()) return writeBreak(kind, next().begin, keepBlank);
  for (; hasCommentsAhead(); keepBlank = true) {
    writeBreak(Break::Always, comments_[nextComment_].begin, keepBlank);
    writeComment();
    writeTrailingComments();
  }
  if (lineEndingsBefore(next().begin) > 0) return writeBreak(Break::Always, next().begin, true);
  document_.text(" ");
}

void TokenWriter::writeComment() {
  const syntax::Token& comment = comments_[nextComment_++];
  written_ = comment.end();
  mustBreak_ = comment.text.starts_with("//");
  if (mustBreak_ || comment.text.find_first_of("\r\n") != std::string_view::npos) {
    document_.weightless(comment.text.substr(0, comment.text.find_last_not_of(" \t") + 1));
  } else {
    document_.text(comment.text);
  }
}

void TokenWriter::writeTrailingComments() {
  while (hasCommentsAhead() && lineEndingsBefore(comments_[nextComment_].begin) == 0) {
    if (comments_[nextComment_].text.starts_with("//")) {
      document_.weightless("  ");
    } else if (text_[written_ - 1] != '(' && text_[written_ - 1] != '[') {
      document_.text(" ");
    }
    writeComment();
  }
}

void TokenWriter::writeSpacing() {
  if (spacing_ == Spacing::Written) return;
  if (mustBreak_ || hasCommentsAhead()) {
    // A comment breaks the line where the layout would not. The empty text starts the line while it is indented.
    const int columns = next().isAny({"{", "}", "else"}) ? 0 : kContinuationIndent;
    indent(columns);
    lineBreak(Break::Always);
    document_.text({});
    indent(-columns);
  } else if (wantsSpace()) {
    document_.text(" ");
  }
  spacing_ = Spacing::Written;
}

bool TokenWriter::wantsSpace() const {
  if (next_ == 0) return false;
  const syntax::Token& previous = tokens_[next_ - 1];
  const bool closes = next().isAny({",", ";", ")", "]"});
  if (written_ != previous.end()) return !closes;
  // `- -x` is not `--x`.
  if (previous.isAny({"-", "+"}) && next().text.starts_with(previous.text)) return true;
  if (spacing_ == Spacing::None) return false;
  return !closes && !next().isAny({".", "::", "..", ":"}) && !previous.isAny({"(", "[", ".", "::", ".."});
}

}  // namespace pbml::ide
