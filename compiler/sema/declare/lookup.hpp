#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "compiler/sema/model/model.hpp"

// Finding what a name means. Each of these notes the use, and reports a failure unless it follows from another error.

namespace pbml::sema {

/// What a place in the grammar accepts.
struct Wanted {
  /// For messages: "type", "event".
  std::string_view noun;
  std::initializer_list<SymbolKind> kinds;
};

/// Null after a failure.
const Symbol* resolveGlobal(Model& model, const Home& home, const ast::Name& name, const Wanted& wanted);
/// A member of a library, enum or struct. Null after a failure.
const Symbol* resolveMember(Model& model, const Symbol& container, const ast::Name& name);

TypeId resolveType(Model& model, const Home& home, const ast::Type& type);
/// A class or behavior; `kNone` after a failure.
ObjectTypeId resolveObjectType(Model& model, const Home& home, const ast::Name& name);
/// A class whose objects can be made; `kNone` after a failure.
ClassId resolveNewClass(Model& model, const Home& home, const ast::Name& name);
std::optional<Range> resolveRange(Model& model, const Home& home, const ast::Name& name);

/// Null after a failure.
const Attribute* resolveAttribute(Model& model, const ObjectInfo& object, const ast::Name& name);
/// The attribute that `name: value` sets in a new object, if it may be set and is not among `given`. Else null.
const Attribute* resolveInitialValue(Model& model, const ObjectInfo& object, const ast::Name& name,
                                     std::unordered_map<std::string_view, Span>& given);

/// Reports `read-only` unless code may change the attribute.
bool requireWritable(Model& model, const Attribute& attribute, Span span);
/// Reports a type that cannot be a map's key.
bool requireKeyType(Model& model, TypeId type, Span span);

}  // namespace pbml::sema
