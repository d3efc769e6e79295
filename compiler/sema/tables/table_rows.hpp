#pragma once

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// Reads `table(path)` into a constant of that type: a list of structs, or a map of them whose key is their first
/// field. Gives `kNone` after reporting `bad-table`.
ConstantId readTable(Model& model, WorldFiles& files, const ast::Name& path, TypeId type);

}  // namespace pbml::sema
