#pragma once

#include <optional>
#include <string>

#include "compiler/syntax/ast.hpp"

namespace pbml::ide {

/// The file's text in the one layout, or nothing if it has syntax errors. Only white space changes. Lines end in CRLF
/// if its first line does.
std::optional<std::string> format(const ast::File& file);

}  // namespace pbml::ide
