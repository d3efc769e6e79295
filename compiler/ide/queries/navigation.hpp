#pragma once

#include <optional>
#include <vector>

#include "compiler/ide/workspace/analysis.hpp"
#include "compiler/sema/model/symbols.hpp"

namespace pbml::ide {

/// The name under the cursor.
std::optional<sema::Reference> referenceAt(const Cursor& cursor);

/// Where the name under the cursor is declared: for a class, each of its parts.
std::vector<Span> findDefinitions(const Cursor& cursor);

/// Each occurrence of that name in the world's own files, in order. A method's include those of its replacements.
std::vector<sema::Reference> findReferences(const Cursor& cursor);

}  // namespace pbml::ide
