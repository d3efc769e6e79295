#pragma once

#include <memory>

#include "compiler/syntax/ast.hpp"
#include "core/source/source_file.hpp"

namespace pbml {

/// Always gives a tree: errors are in its `diagnostics`. Several threads may call it at once.
std::shared_ptr<const ast::File> parseFile(FileId id, std::shared_ptr<const SourceFile> source);

/// The same tree as `parseFile` gives, made faster by copying the declarations that an edit has left alone.
std::shared_ptr<const ast::File> reparseFile(const ast::File& previous, std::shared_ptr<const SourceFile> source);

}  // namespace pbml
