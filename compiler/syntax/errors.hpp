#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/diagnostics/diagnostic.hpp"

namespace pbml::syntax {

/// For one file. A file with more is hardly PbML, and each error costs far more than a good line.
inline constexpr size_t kMostSyntaxErrors = 100;

/// Thrown when the rest of a file is not worth reading, or not safe to.
struct GiveUp {
  Diagnostic reason;
};

/// The error for `what` that is nested deeper than `kMaxNesting`.
Diagnostic nestedTooDeep(Span span, std::string_view what);

Diagnostic tooManyErrors(Span span);

/// Throws `GiveUp` instead if the list is full.
void addError(std::vector<Diagnostic>& errors, Diagnostic error);

}  // namespace pbml::syntax
