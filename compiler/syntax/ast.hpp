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

/// `public`, `public when (condition)`, `hidden` or nothing. Only `public` may go on with `remembered` and `unlisted`.
struct VisibilityMark {
  Visibility kind = Visibility::Unmarked;
  const Expr* condition = nullptr;
  Span span;
  bool remembered = false;
  bool unlisted = false;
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
/// `public owner;`, `public when (…) class;` or `hidden id;`. The checker says whether the name can be marked so.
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

/// `int dx from -1 to 1 = 0` or `Card[] cards in hand count 0 to 2`. All that follows the name is optional. It parses
/// anywhere, and the checker says that only commands may have it.
struct Parameter {
  Span span;
  const Type* type = nullptr;
  Name name;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  const Expr* defaultValue = nullptr;
  /// A list, or the start of a range.
  const Expr* domain = nullptr;
  /// Null unless the domain is a range.
  const Expr* domainEnd = nullptr;
  const Expr* leastCount = nullptr;
  /// Null in `count 2`.
  const Expr* mostCount = nullptr;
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
  bool isView = false;
  /// Null when it returns nothing.
  const Type* result = nullptr;
  Name name;
  /// Only a command has a former name.
  std::optional<Name> was;
  std::vector<Parameter> parameters;
  /// `when (guard, guardReason)`, which only a command has. Both may be null.
  const Expr* guard = nullptr;
  const Expr* guardReason = nullptr;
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
/// `on Enters(Creature who) when (condition) instead survives { … }`; the condition may be null.
struct Listener {
  Name event;
  std::vector<Parameter> parameters;
  const Expr* condition = nullptr;
  Body body;
  bool instead = false;
  bool survives = false;
};
/// `when (condition) { … }`.
struct When {
  Span keyword;
  const Expr* condition = nullptr;
  Body body;
};

enum class EffectOp : uint8_t { Set, Add, Subtract };

/// `effect [Type.]stat[[key]] op amount [percent] [layer N] [range R | to attribute] [for (each)] [when (condition)]
/// [survives];`. What is left out is null or empty.
struct Effect {
  std::optional<Name> type;
  Name stat;
  const Expr* key = nullptr;
  EffectOp op = EffectOp::Set;
  const Expr* amount = nullptr;
  bool percent = false;
  const Expr* layer = nullptr;
  std::optional<Name> range;
  std::optional<Name> to;
  std::optional<Iteration> each;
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
/// The quoted name of a table's file.
struct TablePath {
  std::string path;
  Span span;
};
struct Enum {
  Name name;
  std::optional<Name> was;
  std::vector<Enumerator> values;
  /// `enum Item from "items.csv";` has this and no values.
  std::optional<TablePath> table;
};
struct Event {
  Name name;
  std::vector<Parameter> parameters;
};
/// `const int N = 3;`, or `option int WIDTH from 4 to 200 = 30;`.
struct Const {
  const Type* type = nullptr;
  Name name;
  /// An `Error` if only the value could not be read.
  const Expr* value = nullptr;
  bool isOption = false;
  /// An option has both bounds or neither.
  const Expr* low = nullptr;
  const Expr* high = nullptr;
};
struct Library {
  Name name;
  DeclList members;
};
/// `test "title" (players: 7, WIDTH: 10) { … }`.
struct Test {
  std::string title;
  Span titleSpan;
  std::vector<FieldValue> settings;
  Body body;
};
/// `upgrade "title" { … }`.
struct Upgrade {
  std::string title;
  Span titleSpan;
  Body body;
};

/// A declaration or member. Any list of them may hold a `BrokenDeclaration`; besides that, the parser lets through:
/// - in a file: Class, Struct, Enum, Event, Const, Library, Test, Upgrade, Function
/// - in a library: Const, Function
/// - in a struct: Attributes
/// - in a class or behavior: Attributes, Reveal, Device, Function, Hook, Listener, When, Effect, State
/// - in a state: Function, Hook, Listener, When, Effect, State
///
/// Outside a class, behavior or state, a Function is unmarked and no command, but may have `handles`.
struct Decl : OneOf<BrokenDeclaration, Class, Struct, Enum, Event, Const, Library, Test, Upgrade, Function, Attributes,
                    Reveal, Device, Hook, Listener, When, Effect, State> {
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
