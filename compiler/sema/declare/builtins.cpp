#include <array>
#include <string>
#include <utility>

#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/model/intrinsics.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

ScopeId scopeOfOwner(Model& model, std::string_view owner) {
  if (owner.empty()) return kStandardScope;
  if (owner == "list") return kListScope;
  if (owner == "map") return kMapScope;
  if (owner == "string") return kStringScope;
  if (owner == "Player") return kPlayerScope;
  SymbolId library = model.scopes[kStandardScope].find(owner);
  if (library == kNone) {
    library = model.declare(kStandardScope, {.kind = SymbolKind::Library, .name = owner, .members = model.addScope()});
  }
  return model.symbols[library].members;
}

void declareNatives(Model& model) {
  for (uint32_t row = 0; row < kNatives.size(); ++row) {
    const NativeInfo& native = kNatives.at(row);
    const ScopeId scope = scopeOfOwner(model, native.owner);
    if (model.scopes[scope].find(native.name) != kNone) continue;
    model.declare(scope, {.kind = SymbolKind::Native, .name = native.name, .doc = native.summary, .index = row});
  }
}

void declareIntrinsics(Model& model) {
  for (uint32_t row = 0; row < kIntrinsics.size(); ++row) {
    const IntrinsicInfo& intrinsic = kIntrinsics.at(row);
    model.declare(intrinsic.isMethod ? kObjectScope : kStandardScope,
                  {.kind = SymbolKind::Intrinsic, .name = intrinsic.name, .doc = intrinsic.summary, .index = row});
  }
}

using FieldList = std::initializer_list<std::pair<std::string_view, TypeId>>;

void addBuiltinFields(Model& model, SymbolId record, FieldList list) {
  const Symbol& holder = model.symbols[record];
  std::vector<StructField>& fields = model.program.structs[holder.index].fields;
  for (const auto& [name, type] : list) {
    const auto position = static_cast<uint32_t>(fields.size());
    model.declare(holder.members, {.kind = SymbolKind::StructField, .name = name, .type = type, .index = position});
    fields.push_back({.name = std::string(name), .type = type});
  }
}

TypeId declareLayout(Model& model) {
  const auto index = static_cast<uint32_t>(model.program.enums.size());
  const TypeId type = model.intern.type({TypeKind::Enum, index});
  const ScopeId scope = model.addScope();
  model.declare(kStandardScope,
                {SymbolKind::Enum, "Layout", {}, "How a `Section` shows its objects.", type, index, scope});
  model.declare(scope, {SymbolKind::Enumerator, "Table", {}, "A row for each object.", type, 0});
  model.declare(scope, {SymbolKind::Enumerator, "Cards", {}, "A list of facts for each object.", type, 1});
  Enum& added = model.program.enums.emplace_back();
  added.name = "Layout";
  added.values = {"Table", "Cards"};
  added.formerNames = {"", ""};
  return type;
}

// The VM and the host read these structs' fields by position.
void declareBuiltinStructs(Model& model) {
  const auto declare = [&](std::string_view name, std::string_view doc) {
    return declareStruct(model, kStandardScope, {name, {}}, doc);
  };
  addBuiltinFields(model, declare("Effect", "An active effect on a stat, as `effects` lists it."),
                   {{"source", kAnyObjectType},
                    {"stat", kStringType},
                    {"range", kStringType},
                    {"op", kStringType},
                    {"amount", kIntType}});
  addBuiltinFields(
      model,
      declare("OrderLine",
              "An order in the usual form, or a refusal, for one of the lines that `rewriteOrders` is given."),
      {{"line", kIntType}, {"text", kStringType}, {"refusal", kStringType}});
  const SymbolId section =
      declare("Section", "A part of a report. Its fields are shown in this order, always as text.");
  const TypeId lines = model.intern.listOf(kStringType);
  addBuiltinFields(model, section,
                   {{"heading", kStringType},
                    {"lines", lines},
                    {"table", model.intern.listOf(lines)},
                    {"objects", model.intern.listOf(kAnyObjectType)},
                    {"layout", declareLayout(model)},
                    {"sections", model.intern.listOf(model.symbols[section].type)}});
}

Symbol builtinAttribute(std::string_view name, TypeId type, std::string_view doc) {
  return {.kind = SymbolKind::Attribute,
          .name = name,
          .doc = doc,
          .type = type,
          .index = static_cast<uint32_t>(FieldKind::Plain)};
}

void addBuiltinAttribute(Model& model, ObjectTypeId holder, const Symbol& symbol) {
  model.objects[holder].own.attributes.push_back({.name = symbol.name,
                                                  .symbol = model.symbols.add(symbol),
                                                  .declaredIn = holder,
                                                  .type = symbol.type,
                                                  .visibility = Visibility::Public});
}

void declareBuiltinAttributes(Model& model) {
  model.declare(kObjectScope, builtinAttribute("id", kIntType, "The object's number, which no other ever has."));
  addBuiltinAttribute(model, model.anyObject(),
                      builtinAttribute("parent", kAnyObjectType, "The object whose child this is, or null."));
  addBuiltinAttribute(model, model.anyObject(),
                      builtinAttribute("owner", kPlayerType, "The object's own owner, else its parent's, else null."));
  addBuiltinAttribute(model, kPlayerClass, builtinAttribute("name", kStringType, "The player's name."));
}

}  // namespace

void declareBuiltins(Model& model) {
  declareNatives(model);
  declareIntrinsics(model);
  declareBuiltinStructs(model);
  declareBuiltinAttributes(model);
}

}  // namespace pbml::sema
