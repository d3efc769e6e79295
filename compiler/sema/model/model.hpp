#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/input/debugging.hpp"
#include "compiler/sema/model/declarations.hpp"
#include "compiler/sema/model/interner.hpp"
#include "compiler/sema/model/reporter.hpp"
#include "compiler/sema/model/symbols.hpp"
#include "compiler/sema/model/tree.hpp"
#include "core/program/program.hpp"

namespace pbml::sema {

/// How deep types, structs in structs and behaviors of behaviors may go.
inline constexpr uint32_t kMaxNesting = 256;

/// The scopes that every model begins with. The last five hold the built-in members of a kind of value.
enum : ScopeId { kWorldScope, kStandardScope, kListScope, kMapScope, kStringScope, kObjectScope, kPlayerScope };

/// The constants that every model begins with.
enum : ConstantId { kFalseConstant, kTrueConstant };

struct ExpressionType {
  Span span;
  TypeId type = kErrorType;
};

/// The first `ask` of a question, which all others must be like.
struct FirstAsk {
  EventId event = kNone;
  Span span;
};

/// All that the checker knows of a world. Each pass adds to it; lowering and the editor's services read it.
struct Model {
  explicit Model(bool indexed);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  /// The world's files, then from `firstStandardFile` on those of the libraries it uses. Names point into them.
  std::vector<std::shared_ptr<const ast::File>> files;
  size_t firstStandardFile = 0;
  /// A file could not be read to its end, so that any name may be declared there.
  bool incomplete = false;
  /// Likewise a line of the phases file.
  bool phasesIncomplete = false;
  /// Then `handles question` names that phase, and the world has no questions.
  bool hasPhaseCalledQuestion = false;

  /// Where the world says `hidden id;`, if it does.
  Span hiddenId;

  /// Lacks its functions and classes, and has routines in place of functions, until it is lowered.
  Program program;
  Interner intern{program};

  SymbolTable symbols;
  std::deque<Scope> scopes;
  /// Indexed by `ObjectTypeId`.
  std::deque<ObjectInfo> objects;
  std::deque<Routine> routines;
  std::vector<DeclaredEffect> effects;
  std::vector<DeclaredDevice> devices;
  /// One for each of the program's structs.
  std::vector<SymbolId> structSymbols;
  /// Indexed by `EventId`.
  std::vector<std::vector<RoutineParameter>> eventParameters;
  /// By the family of a question's symbol.
  std::map<SymbolId, FirstAsk> asks;
  /// What `table` has read, by path and type; `kNone` after a fault.
  std::map<std::pair<std::string_view, TypeId>, ConstantId> tables;
  /// What `all` has listed, by the enum's type.
  std::map<TypeId, ConstantId> enumValues;
  /// The phases file's steps and phases, by their whole names.
  Scope steps;

  std::deque<Node> nodes;
  /// Whether to keep `expressionTypes` and the symbols' references.
  bool keepsIndex;
  std::vector<ExpressionType> expressionTypes;
  std::optional<Debugging> debugging;
  /// The trees of its probes.
  std::vector<std::shared_ptr<const ast::File>> probeFiles;
  Reporter report;

  ScopeId addScope();
  RoutineId addRoutine(Routine routine);
  /// A constant that `value` gives. With null, the caller supplies the routine's tree.
  ConstantId addInitializer(std::string name, Span span, const Home& home, TypeId type, const ast::Expr* value);
  /// Adds a symbol to a scope, unless that has one of its name, which is reported.
  SymbolId declare(ScopeId scope, const Symbol& symbol);
  /// A copy of the text that lasts as long as the model.
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  /// What a name means outside of any class or function, or `kNone`.
  SymbolId findGlobal(const Home& home, std::string_view name) const;
  /// Whether an error may have hidden the declaration of a global name.
  bool mayBeGlobal(const Home& home, std::string_view name) const;
  std::vector<SymbolId> globals(const Home& home) const;

  std::string_view source(Span span) const { return program.sources.text(span); }
  ObjectTypeId anyObject() const { return static_cast<ObjectTypeId>(objects.size() - 1); }
  /// Whether a span is in one of the world's own sources.
  bool isOwn(Span span) const { return span.valid() && span.file <= firstStandardFile; }

 private:
  std::deque<std::string> texts_;
};

/// What a reference to an attribute names in its receiver's type.
const Attribute& attributeOf(const Model& model, MemberRefId member);
/// Whether the node is `x.stat`, or `x.stat[key]`.
bool readsStat(const Model& model, const Node& node);
bool readsKeyOfStat(const Model& model, const Node& node);

}  // namespace pbml::sema
