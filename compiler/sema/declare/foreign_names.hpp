#pragma once

#include <cstdint>

#include "compiler/sema/model/reporter.hpp"
#include "compiler/sema/model/symbols.hpp"

namespace pbml::sema {

/// How an unknown name was used.
enum class Usage : uint8_t { Type, Value, Function, ListMember, MapMember, StringMember, AnyMember };

/// If the name is what Java, Python or Lua calls something, says what PbML has instead.
void adviseOnForeignName(Remarks& remarks, Usage usage, const ast::Name& name);

/// Lists a scope's names, if they are few enough to read.
void adviseOnNames(Remarks& remarks, const Scope& scope);

}  // namespace pbml::sema
