#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/syntax/ast_expressions.hpp"
#include "compiler/syntax/ast_statements.hpp"
#include "core/diagnostics/diagnostic.hpp"
#include "core/source/source_file.hpp"

namespace pbml::ast {

/// No path from a declaration to a leaf has more nodes than this, so code may walk a tree by recursion.
inline constexpr uint32_t kMaxTreeDepth = 2048;

struct Decl;
using DeclList = std::vector<const Decl*>;

/// What a syntax error left of a declaration or member. It silences "unknown" and "missing" errors about its names.
struct BrokenDeclaration {
  /// The names that it seems to declare.
  std::vector<Name> declared;
};

enum class Visibility : uint8_t { Unmarked, Public, Hidden };

/// `public`, `public when (condition)`, `hidden` or nothing.
struct VisibilityMark {
  Visibility kind = Visibility::Unmarked;
  const Expr* condition = nullptr;
  Span span;
};

/// `hull was hp = 10`.
struct Variable {
  Name name;
  std::optional<Name> was;
  /// May be null.
  const Expr* value = nullptr;
};
/// `int hull = 10, fuel;` in a class, or the fields of a struct, which are unmarked and no stats.
struct Attributes {
  VisibilityMark visibility;
  bool isStat = false;
  /// Null only in `stat power;`, which is an int.
  const Type* type = nullptr;
  std::vector<Variable> variables;
};
/// `public owner;` or `public when (…) parent;`. The checker says whether the name is one of those two.
struct Reveal {
  VisibilityMark visibility;
  Name name;
};
/// `device Lamp lamp { lit: true };`.
struct Device {
  VisibilityMark visibility;
  Name type;
  Name name;
  std::optional<Name> was;
  std::vector<FieldValue> fields;
};

/// `int dx from -1 to 1 = 0`. Bounds (both or neither) and a default parse anywhere; only commands may have them.
struct Parameter {
  Span span;
  const Type* type = nullptr;
  Name name;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  const Expr* defaultValue = nullptr;
};
/// `MAIN`, `COMBAT.hit`, or `priority` as the phase.
struct StepName {
  Span span;
  Name phase;
  std::optional<Name> sub;
};
/// A function, method, handler or command.
struct Function {
  VisibilityMark visibility;
  bool isCommand = false;
  bool isPreview = false;
  /// Null when it returns nothing.
  const Type* result = nullptr;
  Name name;
  std::vector<Parameter> parameters;
  std::optional<StepName> handles;
  /// Absent in `int damage();`. The checker says where that is allowed.
  std::optional<Body> body;
};

/// `enter { … }` or `exit { … }`.
struct Hook {
  bool isExit = false;
  Span keyword;
  Body body;
};
/// `on Enters(Creature who) when (condition) { … }`; the condition may be null.
struct Listener {
  Name event;
  std::vector<Parameter> parameters;
  const Expr* condition = nullptr;
  Body body;
};
/// `when (condition) { … }`.
struct When {
  Span keyword;
  const Expr* condition = nullptr;
  Body body;
};

enum class EffectOp : uint8_t { Set, Add, Subtract };

/// `effect [Type.]stat op amount [percent] [range R | to attribute] [when (condition)] [survives];`.
struct Effect {
  std::optional<Name> type;
  Name stat;
  EffectOp op = EffectOp::Set;
  const Expr* amount = nullptr;
  bool percent = false;
  std::optional<Name> range;
  std::optional<Name> to;
  const Expr* condition = nullptr;
  bool survives = false;
};
/// The condition is null unless it is derived.
struct State {
  VisibilityMark visibility;
  bool initial = false;
  Name name;
  std::optional<Name> was;
  const Expr* condition = nullptr;
  DeclList members;
};

/// One part of a class or behavior.
struct Class {
  bool isBehavior = false;
  Name name;
  std::optional<Name> was;
  std::vector<Name> implements;
  DeclList members;
};
struct Struct {
  Name name;
  std::optional<Name> was;
  DeclList members;
};
struct Enumerator {
  Name name;
  std::optional<Name> was;
  std::string doc;
};
struct Enum {
  Name name;
  std::optional<Name> was;
  std::vector<Enumerator> values;
};
struct Event {
  Name name;
  std::vector<Parameter> parameters;
};
struct Const {
  const Type* type = nullptr;
  Name name;
  /// An `Error` if only the value could not be read.
  const Expr* value = nullptr;
};
struct Library {
  Name name;
  DeclList members;
};
struct Test {
  std::string title;
  Span titleSpan;
  Body body;
};

/// A declaration or member. Any list of them may hold a `BrokenDeclaration`; besides that, the parser lets through:
/// - in a file: Class, Struct, Enum, Event, Const, Library, Test, Function
/// - in a library: Const, Function
/// - in a struct: Attributes
/// - in a class or behavior: Attributes, Reveal, Device, Function, Hook, Listener, When, Effect, State
/// - in a state: Function, Hook, Listener, When, Effect, State
///
/// Outside a class, behavior or state, a Function is unmarked and no command, but may have `handles`.
struct Decl : OneOf<BrokenDeclaration, Class, Struct, Enum, Event, Const, Library, Test, Function, Attributes, Reveal,
                    Device, Hook, Listener, When, Effect, State> {
  /// Its `///` lines without the slashes, joined by newlines.
  std::string doc;
  /// There was a syntax error in it or in one of its members.
  bool hadSyntaxError = false;
};

/// The tree of one source file. It never changes, so an editor keeps it while the text and the file's id stay.
struct File {
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  FileId id = kNoFile;
  std::shared_ptr<const SourceFile> source;
  DeclList declarations;
  /// Its `syntax` and `limit` errors, in source order.
  std::vector<Diagnostic> diagnostics;
  /// Some of the text was not read at all (an unclosed comment, a limit), so any name may be declared there.
  bool incomplete = false;
  /// Its braces did not pair up, so where its declarations end is a guess.
  bool unbalanced = false;

  uint32_t expressionCount() const { return static_cast<uint32_t>(expressions.size()); }

  // The nodes' storage. Children are plain pointers into it, so that freeing a tree needs no recursion.
  std::deque<Type> types;
  std::deque<Expr> expressions;
  std::deque<Stmt> statements;
  std::deque<Decl> decls;
};

}  // namespace pbml::ast
