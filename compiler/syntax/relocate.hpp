#pragma once

#include <cstdint>

#include "compiler/syntax/ast.hpp"

namespace pbml::syntax {

/// Copies a declaration of another tree into `file`, whose source has the same text `shift` bytes further on.
const ast::Decl* relocate(const ast::Decl& declaration, ast::File& file, int64_t shift);

}  // namespace pbml::syntax
