#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/syntax/failure.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml::syntax {

/// The token behind the statement or declaration that failed. Braces must be balanced.
size_t endOfBrokenUnit(const Failure& failure);

/// The token behind the condition that failed, unless it lacks a parenthesis.
std::optional<size_t> endOfBrokenCondition(const Failure& failure);

/// The names that the broken statement or declaration in `[first, end)` seems to declare.
std::vector<size_t> namesDeclaredIn(const TokenList& tokens, size_t first, size_t end, Unit unit);

}  // namespace pbml::syntax
