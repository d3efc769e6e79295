#include "compiler/syntax/errors.hpp"

#include <fmt/core.h>

#include <utility>

#include "compiler/syntax/token.hpp"

namespace pbml::syntax {

Diagnostic nestedTooDeep(Span span, std::string_view what) {
  return {Code::Limit,
          span,
          fmt::format("{} are nested more than {} deep here", what, kMaxNesting),
          {},
          Fix{"move the inner parts into locals or functions"}};
}

Diagnostic tooManyErrors(Span span) {
  return {Code::Limit,
          span,
          fmt::format("after {} syntax errors, the rest of this file was not read", kMostSyntaxErrors),
          {},
          Fix{"mend those first"}};
}

void addError(std::vector<Diagnostic>& errors, Diagnostic error) {
  if (errors.size() >= kMostSyntaxErrors) throw GiveUp{tooManyErrors(error.span)};
  errors.push_back(std::move(error));
}

}  // namespace pbml::syntax
