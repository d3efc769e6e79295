#pragma once

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// Reads `table(path)` into a constant of type `list`, a list of structs. Gives `kNone` after reporting `bad-table`.
ConstantId readTable(Model& model, WorldFiles& files, const ast::Name& path, TypeId list);

}  // namespace pbml::sema
