#pragma once

#include <cstdint>
#include <optional>

#include "compiler/syntax/ast.hpp"
#include "core/diagnostics/diagnostic.hpp"

namespace pbml::syntax {

/// What a declaration stands in.
enum class Place : uint8_t { File, Library, Struct, Class, State };

/// The error, at `where`, if the declaration cannot stand in that place.
std::optional<Diagnostic> checkPlacement(const ast::Decl& declaration, Place place, Span where);

}  // namespace pbml::syntax
