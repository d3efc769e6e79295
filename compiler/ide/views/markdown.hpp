#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace pbml {

/// A designer's text may use Markdown's emphasis and code, but cannot bring HTML into the page.
std::string prose(std::string_view text);
/// The same for a whole page, which may also have fenced code.
std::string page(std::string_view text);
/// A row of a table, from cells that are Markdown already.
std::string tableRow(std::initializer_list<std::string> cells);
std::string codeSpan(std::string_view text);

}  // namespace pbml
