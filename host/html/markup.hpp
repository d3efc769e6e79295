#pragma once

#include <string>
#include <string_view>

namespace pbml::html {

/// Text that stays text in an element or in a quoted attribute. Control characters but line feeds are spelt out.
std::string escape(std::string_view text);

/// Text of several lines is often a drawing or a table, and so is shown in letters of one width.
inline bool isBlock(std::string_view text) { return text.find('\n') != std::string_view::npos; }

/// `<tag class="style">content</tag>`, or nothing if there is no content, which is markup.
std::string element(std::string_view tag, std::string_view style, std::string_view content);

/// A titled part of the page, or nothing if there is no content. Both are markup.
std::string section(std::string_view title, std::string_view content);

/// Content that opens when its summary is clicked. Both are markup.
std::string foldout(std::string_view summary, std::string_view content, bool open);

}  // namespace pbml::html
