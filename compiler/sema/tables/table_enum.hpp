#pragma once

#include <optional>
#include <vector>

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// The values of `enum Item from "items.csv";`, as if they stood in the code. Their spans are those of their cells.
/// Gives nothing after reporting `bad-table`.
std::optional<std::vector<ast::Enumerator>> readEnumTable(Model& model, WorldFiles& files, const ast::Name& name,
                                                          const ast::TablePath& path);

}  // namespace pbml::sema
