#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace pbml::html {

class Markup;

/// HTML that is written out in the program's source. No string that is made at run time converts to it.
struct Tags {
  consteval Tags(const char* literal) : html(literal) {}  // NOLINT(google-explicit-constructor)

  std::string_view html;
};

/// Text that is escaped as it is formatted.
struct TextToEscape {
  std::string_view text;
};

/// Whether text stands in a page as it is.
bool needsNoEscape(std::string_view text);

/// What stands in a pattern for an argument: markup and numbers as they are, and text escaped.
std::string_view insertionOf(const Markup& markup);
inline TextToEscape insertionOf(std::string_view text) { return {text}; }
template <typename Number>
requires(std::is_arithmetic_v<Number> && sizeof(Number) > 1) Number insertionOf(Number number) { return number; }

template <typename... Arguments>
using Pattern = fmt::format_string<decltype(insertionOf(std::declval<const Arguments&>()))...>;

/// A piece of a page. It is made only of tags from the program's source and of escaped text, and a plain string does
/// not convert to it. So a forgotten escape does not compile, and nothing can be escaped twice.
class Markup {
 public:
  Markup& operator+=(Tags tags) {
    html_ += tags.html;
    return *this;
  }
  Markup& operator+=(const Markup& other) {
    html_ += other.html_;
    return *this;
  }
  friend Markup operator+(Markup left, const Markup& right) { return std::move(left += right); }
  friend Markup operator+(Markup left, Tags right) { return std::move(left += right); }

  /// Appends text that stays text, in an element or in a quoted attribute. Control characters other than tabs and line
  /// feeds are spelt out.
  void addText(std::string_view text);

  /// Appends a pattern of `fmt::format`, and escapes each argument that is text.
  template <typename... Arguments>
  void add(Pattern<Arguments...> pattern, const Arguments&... arguments) {
    fmt::memory_buffer piece;
    fmt::format_to(std::back_inserter(piece), pattern, insertionOf(arguments)...);
    html_.append(piece.data(), piece.size());
  }

  bool empty() const { return html_.empty(); }
  std::string_view html() const { return html_; }
  std::string take() && { return std::move(html_); }

  bool operator<(const Markup& other) const { return html_ < other.html_; }

 private:
  std::string html_;
};

/// `markup("<b>{}</b>", name)`: see `Markup::add`.
template <typename... Arguments>
Markup markup(Pattern<Arguments...> pattern, const Arguments&... arguments) {
  Markup result;
  result.add(pattern, arguments...);
  return result;
}

/// See `Markup::addText`.
Markup escape(std::string_view text);

/// Text of several lines is often a drawing or a table, and so is shown in letters of one width.
inline bool isBlock(std::string_view text) { return text.find('\n') != std::string_view::npos; }

/// Gives `<tag class="style">content</tag>`, or nothing if there is no content.
Markup element(Tags tag, std::string_view style, const Markup& content);

/// Gives a titled part of the page, or nothing if there is no content. The players' page finds it by `part`.
Markup titledPart(std::string_view title, const Markup& content, std::string_view part = "objects");

/// Gives content that opens when its summary is clicked.
Markup foldout(const Markup& summary, const Markup& content, bool open);

}  // namespace pbml::html

template <>
struct fmt::formatter<pbml::html::TextToEscape> : formatter<std::string_view> {
  format_context::iterator format(pbml::html::TextToEscape value, format_context& context) const {
    if (pbml::html::needsNoEscape(value.text)) return formatter<std::string_view>::format(value.text, context);
    return formatter<std::string_view>::format(pbml::html::escape(value.text).html(), context);
  }
};
