#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/sema/model/tree.hpp"

namespace pbml::sema {

using SymbolId = uint32_t;
using ScopeId = uint32_t;

/// The comments say what a symbol's `index` is.
enum class SymbolKind : uint8_t {
  Class,        // ObjectTypeId
  Behavior,     // ObjectTypeId
  Struct,       // into Program::structs
  Enum,         // into Program::enums
  Enumerator,   // its ordinal
  StructField,  // its position
  Event,        // EventId
  Constant,     // ConstantId
  Library,
  Function,   // RoutineId
  Method,     // RoutineId; also a handler or command
  Native,     // its first row of kNatives
  Intrinsic,  // Intrinsic
  Attribute,  // FieldKind
  State,
  Parameter,     // the local's index
  Local,         // likewise
  LoopVariable,  // likewise
  Step,          // StepId
};

/// One declaration of a name.
struct Symbol {
  SymbolKind kind = SymbolKind::Local;
  std::string_view name;
  /// Of the name. Not valid for what is built in.
  Span span = {};
  std::string_view doc = {};
  /// The type that it has, gives or is.
  TypeId type = kVoidType;
  uint32_t index = kNone;
  /// Of a library, an enum or a struct.
  ScopeId members = kNone;
  /// Of a local or parameter: where it can be named.
  Span reach = {};
};

/// Names that are looked up together.
struct Scope {
  std::unordered_map<std::string_view, SymbolId> symbols;
  /// Names whose declarations were lost to syntax errors.
  std::unordered_set<std::string_view> lost;

  /// `kNone` if there is none.
  SymbolId find(std::string_view name) const;
  std::vector<std::string_view> names() const;
};

/// One occurrence of a name.
struct Reference {
  Span span;
  SymbolId symbol = kNone;
  bool isDeclaration = false;
};

/// Every symbol of a world. Declarations that must share a name, such as a method and its replacement, form a family.
class SymbolTable {
 public:
  explicit SymbolTable(bool keepReferences) : keepReferences_(keepReferences) {}

  SymbolId add(const Symbol& symbol);
  Symbol& operator[](SymbolId id) { return entries_[id].symbol; }
  const Symbol& operator[](SymbolId id) const { return entries_[id].symbol; }
  SymbolId size() const { return static_cast<SymbolId>(entries_.size()); }

  /// Notes that code names the symbol at `span`.
  void use(SymbolId id, Span span);
  /// Notes an occurrence that does not make the symbol useful: an assignment, or a further part of a class.
  void mention(SymbolId id, Span span, bool isDeclaration = false);
  bool isUsed(SymbolId id) const { return entries_[family(id)].used; }

  void unite(SymbolId original, SymbolId replacement);
  /// The same for all symbols of a family: one of them, and as a rule the original.
  SymbolId family(SymbolId id) const;

  /// In no order, and perhaps repeated. Empty unless asked for.
  const std::vector<Reference>& references() const { return references_; }

 private:
  struct Entry {
    Symbol symbol;
    SymbolId elder;
    uint32_t familySize = 1;
    bool used = false;
  };

  std::deque<Entry> entries_;
  std::vector<Reference> references_;
  bool keepReferences_;
};

/// For messages: "a class", "an attribute".
std::string_view describe(SymbolKind kind);

}  // namespace pbml::sema
