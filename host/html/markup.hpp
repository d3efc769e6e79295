#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pbml::html {

class Markup;

/// HTML that is written out in the program's source. No string that is made at run time converts to it.
struct Tags {
  consteval Tags(const char* literal) : html(literal) {}  // NOLINT(google-explicit-constructor)

  std::string_view html;
};

/// `Tags` with a `{}` for each of `Count` arguments. It is taken apart as the program is compiled.
template <size_t Count>
struct Pattern {
  consteval Pattern(const char* literal) {  // NOLINT(google-explicit-constructor)
    std::string_view rest = literal;
    for (size_t index = 0; index < Count; ++index) {
      const size_t gap = rest.find("{}");
      if (gap == std::string_view::npos) throw std::logic_error("The pattern has too few gaps.");
      pieces[index] = rest.substr(0, gap);
      rest.remove_prefix(gap + 2);
    }
    if (rest.find('{') != std::string_view::npos) throw std::logic_error("The pattern has too many gaps.");
    pieces.back() = rest;
  }

  std::array<std::string_view, Count + 1> pieces;
};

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

  /// Appends a pattern with an argument in each gap: markup as it is, text escaped, and a float to the nearest tenth.
  template <typename... Arguments>
  void add(const Pattern<sizeof...(Arguments)>& pattern, const Arguments&... arguments) {
    if (html_.empty()) {
      size_t room = (roomFor(arguments) + ... + 0);
      for (const std::string_view piece : pattern.pieces) room += piece.size();
      html_.reserve(room);
    }
    auto piece = pattern.pieces.begin();
    html_ += *piece;
    ((insert(arguments), html_ += *++piece), ...);
  }

  bool empty() const { return html_.empty(); }
  std::string_view html() const { return html_; }
  std::string take() && { return std::move(html_); }

  bool operator<(const Markup& other) const { return html_ < other.html_; }

 private:
  static size_t roomFor(const Markup& other) { return other.html_.size(); }
  static size_t roomFor(std::string_view text) { return text.size(); }
  static size_t roomFor(double /*number*/) { return sizeof "1000.5"; }

  void insert(const Markup& other) { *this += other; }
  void insert(std::string_view text) { addText(text); }
  void insert(double number);
  template <std::integral Integer>
  requires(sizeof(Integer) > 1) void insert(Integer number) { insertWhole(static_cast<int64_t>(number)); }
  void insertWhole(int64_t number);

  std::string html_;
};

/// `markup("<b>{}</b>", name)`: see `Markup::add`.
template <typename... Arguments>
Markup markup(const Pattern<sizeof...(Arguments)>& pattern, const Arguments&... arguments) {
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
