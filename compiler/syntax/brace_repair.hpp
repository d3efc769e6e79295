#pragma once

#include <vector>

#include "compiler/syntax/token.hpp"
#include "core/diagnostics/diagnostic.hpp"

namespace pbml::syntax {

/// Balances the braces of a file, going by its indentation, and gives an error for each one that it adds or drops.
/// Without this, one missing `}` would turn the rest of the file into errors.
std::vector<Diagnostic> repairBraces(FileId file, TokenList& tokens);

}  // namespace pbml::syntax
