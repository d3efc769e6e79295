#include "compiler/sema/model/signatures.hpp"

#include <fmt/format.h>
#include "compiler/sema/model/intrinsics.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

std::string nativeSignature(const NativeInfo& native) {
  std::string_view parameters = native.parameters;
  std::string name(native.name);
  if (const size_t receiver = parameters.find(" self"); receiver != std::string_view::npos) {
    const size_t comma = parameters.find(", ", receiver);
    parameters = comma == std::string_view::npos ? "" : parameters.substr(comma + 2);
  } else if (!native.owner.empty()) {
    name = fmt::format("{}::{}", native.owner, name);
  }
  if (native.conduct == Conduct::Constant) return fmt::format("const {} {}", native.result, name);
  return fmt::format("{} {}({})", native.result, name, parameters);
}

std::string_view keywordOf(const Symbol& symbol) {
  switch (symbol.kind) {
    case SymbolKind::Class: return "class ";
    case SymbolKind::Behavior: return "behavior ";
    case SymbolKind::Struct: return "struct ";
    case SymbolKind::Enum: return "enum ";
    case SymbolKind::Library: return "library ";
    case SymbolKind::State: return "state ";
    case SymbolKind::Constant: return "const ";
    case SymbolKind::Attribute:
      if (symbol.index == static_cast<uint32_t>(FieldKind::Stat)) return "stat ";
      return symbol.index == static_cast<uint32_t>(FieldKind::Device) ? "device " : "";
    default: return "";
  }
}

}  // namespace

std::string parameterList(const Model& model, const std::vector<RoutineParameter>& parameters) {
  std::string list;
  for (const RoutineParameter& parameter : parameters) {
    // The checker adds a question's `asked`.
    if (parameter.name.text == "asked" && !parameter.name.span.valid()) continue;
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", typeName(model, parameter.type), parameter.name.text);
  }
  return "(" + list + ")";
}

std::string signatureOf(const Model& model, const Routine& routine) {
  std::string start = routine.kind == RoutineKind::Command ? "command " : "";
  if (routine.result != kVoidType) start += typeName(model, routine.result) + " ";
  return start.append(routine.declaration->name.text) + parameterList(model, routine.parameters);
}

std::string signatureOf(const Model& model, const Symbol& symbol) {
  switch (symbol.kind) {
    case SymbolKind::Function:
    case SymbolKind::Method: return signatureOf(model, model.routines[symbol.index]);
    case SymbolKind::Native: return nativeSignature(kNatives.at(symbol.index));
    case SymbolKind::Intrinsic: return std::string(kIntrinsics.at(symbol.index).signature);
    case SymbolKind::Event:
      return fmt::format("event {}{}", symbol.name, parameterList(model, model.eventParameters[symbol.index]));
    case SymbolKind::Enumerator: return fmt::format("{}::{}", typeName(model, symbol.type), symbol.name);
    case SymbolKind::Constant:
    case SymbolKind::StructField:
    case SymbolKind::Attribute:
    case SymbolKind::Parameter:
    case SymbolKind::Local:
    case SymbolKind::LoopVariable:
      return fmt::format("{}{} {}", keywordOf(symbol), typeName(model, symbol.type), symbol.name);
    default: return fmt::format("{}{}", keywordOf(symbol), symbol.name);
  }
}

ScopeId memberScopeOf(const Model& model, TypeId type) {
  const Type described = typeInfo(model, type);
  switch (described.kind) {
    case TypeKind::List: return kListScope;
    case TypeKind::Map: return kMapScope;
    case TypeKind::String: return kStringScope;
    case TypeKind::Struct: return model.symbols[model.structSymbols[described.declaration]].members;
    default: return kNone;
  }
}

std::vector<SymbolId> membersOf(const Model& model, TypeId type) {
  std::vector<SymbolId> members;
  const auto addScope = [&](ScopeId scope) {
    for (const auto& entry : model.scopes[scope].symbols) members.push_back(entry.second);
  };
  if (const ScopeId scope = memberScopeOf(model, type); scope != kNone) addScope(scope);
  const ObjectInfo* object = objectOf(model, type);
  if (object == nullptr) return members;
  for (const Attribute& attribute : object->attributes) {
    if (attribute.symbol != kNone) members.push_back(attribute.symbol);
  }
  for (const MergedMethod& method : object->methods) {
    const Routine& routine = model.routines[method.routine];
    if (routine.home.state.empty() && routine.kind != RoutineKind::Command) members.push_back(routine.symbol);
  }
  addScope(kObjectScope);
  if (type == kPlayerType) addScope(kPlayerScope);
  return members;
}

}  // namespace pbml::sema
