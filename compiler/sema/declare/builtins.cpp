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

void declareEffectStruct(Model& model) {
  static constexpr auto kFields = std::to_array<std::pair<std::string_view, TypeId>>({{"source", kAnyObjectType},
                                                                                      {"stat", kStringType},
                                                                                      {"range", kStringType},
                                                                                      {"op", kStringType},
                                                                                      {"amount", kIntType}});
  const Symbol& effect = model.symbols[declareStruct(model, kStandardScope, {"Effect", {}},
                                                     "An active effect on a stat, as `effects` lists it.")];
  std::vector<StructField>& fields = model.program.structs[effect.index].fields;
  for (const auto& [name, type] : kFields) {
    const auto position = static_cast<uint32_t>(fields.size());
    model.declare(effect.members, {.kind = SymbolKind::StructField, .name = name, .type = type, .index = position});
    fields.push_back({.name = std::string(name), .type = type});
  }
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
  declareEffectStruct(model);
  declareBuiltinAttributes(model);
}

}  // namespace pbml::sema
