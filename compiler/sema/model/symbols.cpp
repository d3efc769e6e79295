#include "compiler/sema/model/symbols.hpp"

#include <utility>

namespace pbml::sema {

SymbolId Scope::find(std::string_view name) const {
  const auto found = symbols.find(name);
  return found == symbols.end() ? kNone : found->second;
}

std::vector<std::string_view> Scope::names() const {
  std::vector<std::string_view> all;
  all.reserve(symbols.size());
  for (const auto& entry : symbols) all.push_back(entry.first);
  return all;
}

SymbolId SymbolTable::add(const Symbol& symbol) {
  const SymbolId id = size();
  entries_.push_back({symbol, id});
  mention(id, symbol.span, true);
  return id;
}

void SymbolTable::use(SymbolId id, Span span) {
  entries_[family(id)].used = true;
  mention(id, span);
}

void SymbolTable::mention(SymbolId id, Span span, bool isDeclaration) {
  if (keepReferences_ && span.valid()) references_.push_back({span, id, isDeclaration});
}

void SymbolTable::unite(SymbolId original, SymbolId replacement) {
  SymbolId head = family(original);
  SymbolId joining = family(replacement);
  if (head == joining) return;
  // Hanging the smaller family under the larger keeps the way to its head short.
  if (entries_[head].familySize < entries_[joining].familySize) std::swap(head, joining);
  entries_[joining].elder = head;
  entries_[head].familySize += entries_[joining].familySize;
  entries_[head].used = entries_[head].used || entries_[joining].used;
}

SymbolId SymbolTable::family(SymbolId id) const {
  while (entries_[id].elder != id) id = entries_[id].elder;
  return id;
}

std::string_view describe(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::Class: return "a class";
    case SymbolKind::Behavior: return "a behavior";
    case SymbolKind::Struct: return "a struct";
    case SymbolKind::Enum: return "an enum";
    case SymbolKind::Enumerator: return "an enum value";
    case SymbolKind::StructField: return "a field";
    case SymbolKind::Event: return "an event";
    case SymbolKind::Constant: return "a constant";
    case SymbolKind::Library: return "a library";
    case SymbolKind::Function:
    case SymbolKind::Native:
    case SymbolKind::Intrinsic: return "a function";
    case SymbolKind::Method: return "a method";
    case SymbolKind::Attribute: return "an attribute";
    case SymbolKind::State: return "a state";
    case SymbolKind::Parameter: return "a parameter";
    case SymbolKind::Local: return "a local";
    case SymbolKind::LoopVariable: return "a loop variable";
    case SymbolKind::Step: return "a step";
  }
  return {};
}

}  // namespace pbml::sema
