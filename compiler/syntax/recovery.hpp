#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/syntax/failure.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml::syntax {

/// The token that the parser stopped at, unless the quotes of its line do not pair up: then none of that line can be
/// trusted, and the string that is left open takes the blame.
size_t blamedToken(const TokenList& tokens, size_t stoppedAt);

/// The token behind the statement or declaration that failed. Braces must be balanced.
size_t endOfBrokenUnit(const Failure& failure);

/// The token behind the condition that failed, unless it lacks a parenthesis.
std::optional<size_t> endOfBrokenCondition(const Failure& failure);

/// The names that the broken statement or declaration in `[first, end)` seems to declare.
std::vector<size_t> namesDeclaredIn(const TokenList& tokens, size_t first, size_t end, Unit unit);

}  // namespace pbml::syntax
