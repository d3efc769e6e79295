#include <fmt/core.h>

#include <algorithm>

#include "core/diagnostics/render.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/utf8.hpp"

namespace pbml {
namespace {

// Select Graphic Rendition parameters.
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "34";
constexpr std::string_view kCyan = "1;36";

/// A line up to this many code points is shown whole; of a longer one, this much of each part.
constexpr size_t kLongestLine = 160;
constexpr size_t kLongestPart = 50;
constexpr size_t kLongestMessage = 2000;

/// A source line as it is shown, split round the marked part.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

std::string showable(std::string_view text) {
  std::string shown;
  for (const char byte : escapeForTerminal(text)) {
    if (byte == '\t') {
      shown += "    ";
    } else {
      shown += byte;
    }
  }
  return shown;
}

Excerpt excerptOf(std::string_view line, size_t begin, size_t end) {
  const std::string_view before = line.substr(0, begin);
  const std::string_view marked = line.substr(begin, end - begin);
  const std::string_view after = line.substr(end);
  if (offsetOfCodePoint(line, kLongestLine) == line.size())
    return {showable(before), showable(marked), showable(after)};

  const size_t dropped = std::max(countCodePoints(before), kLongestPart) - kLongestPart;
  const bool markedWhole = offsetOfCodePoint(marked, kLongestPart) == marked.size();
  return {(dropped > 0 ? "..." : "") + showable(before.substr(offsetOfCodePoint(before, dropped))),
          showable(abbreviate(marked, kLongestPart)), markedWhole ? showable(abbreviate(after, kLongestPart)) : ""};
}

std::string showableMessage(std::string_view message) {
  return escapeForTerminal(abbreviate(message, kLongestMessage));
}

class TextRenderer {
 public:
  TextRenderer(const SourceSet& sources, TextStyle style) : sources_(sources), style_(style) {}

  std::string render(const Diagnostic& diagnostic) const {
    const Severity level = severity(diagnostic.code);
    const std::string label = fmt::format("{}[{}]", name(level), name(diagnostic.code));
    std::string text = place(diagnostic.span, label, diagnostic.message, level == Severity::Error ? kRed : kYellow);
    for (const Note& note : diagnostic.notes) {
      text += note.span.valid() ? place(note.span, "note", note.message, kCyan) : remark("note", note.message, kCyan);
    }
    if (diagnostic.fix) text += remark("fix", diagnostic.fix->advice, kGreen);
    return text;
  }

 private:
  std::string paint(std::string_view text, std::string_view colour) const {
    return style_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
  }

  std::string remark(std::string_view label, std::string_view message, std::string_view colour) const {
    return fmt::format("  {}: {}\n", paint(label, colour), showableMessage(message));
  }

  std::string place(Span span, std::string_view label, std::string_view message, std::string_view colour) const {
    return fmt::format("{}: {}: {}\n{}", paint(escapeForTerminal(sources_.describe(span)), kBold), paint(label, colour),
                       showableMessage(message), snippet(span, colour));
  }

  /// The first line of the span, and under it the mark.
  std::string snippet(Span span, std::string_view colour) const {
    if (!span.valid() || sources_[span.file].text().empty()) return "";
    const SourceFile& file = sources_[span.file];
    const uint32_t number = file.position(span.begin).line;
    const std::string_view line = file.line(number);
    const size_t start = file.lineStart(number);
    const size_t begin = std::min(span.begin - start, line.size());
    const size_t end = std::min(std::max(span.begin, span.end) - start, line.size());
    const Excerpt excerpt = excerptOf(line, begin, end);

    const std::string gutter = fmt::format("{:>5} |", number);
    const std::string mark(std::max<size_t>(displayWidth(excerpt.marked), 1), '^');
    return fmt::format("{} {}{}{}\n{} {:{}}{}\n", paint(gutter, kBlue), excerpt.before, excerpt.marked, excerpt.after,
                       paint(fmt::format("{:>{}}", "|", gutter.size()), kBlue), "", displayWidth(excerpt.before),
                       paint(mark, colour));
  }

  const SourceSet& sources_;
  TextStyle style_;
};

}  // namespace

std::string renderText(const Diagnostic& diagnostic, const SourceSet& sources, TextStyle style) {
  return TextRenderer(sources, style).render(diagnostic);
}

}  // namespace pbml
