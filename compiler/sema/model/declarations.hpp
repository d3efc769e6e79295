#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/sema/model/symbols.hpp"
#include "compiler/sema/model/tree.hpp"
#include "compiler/syntax/ast.hpp"
#include "core/program/classes.hpp"

namespace pbml::sema {

using RoutineId = uint32_t;

/// Where code or a declaration stands, which decides what its names mean.
struct Home {
  /// Whether it is part of the standard library, which does not see the world's names.
  bool standard = false;
  ScopeId library = kNone;
  ObjectTypeId type = kNone;
  /// The innermost state around it, or empty.
  std::string_view state = {};
};

enum class RoutineKind : uint8_t {
  Function,
  Method,
  Handler,
  Command,
  /// `enter`, `exit`, or what a `when` member does.
  Block,
  Listener,
  Test,
  /// Of a state, a `when` member, a listener or `public when`.
  Condition,
  /// A command's guard, the guard's reason, a domain or a count.
  CommandTerm,
  /// An effect's amount, condition or key.
  EffectTerm,
  /// The same, if the effect survives: its first parameter is `owner`, and it has no `self`.
  SurvivingTerm,
  /// The list of an effect's `for`, whose type is that of its expression.
  EffectList,
  /// Computes a constant or a default.
  Initializer,
  /// What a debugger evaluates. Its parameters are the locals of the statement that it stands before.
  Probe,
};

struct RoutineParameter {
  ast::Name name;
  TypeId type = kErrorType;
};

/// Anything that becomes a function of the program.
struct Routine {
  RoutineKind kind = RoutineKind::Function;
  /// As stack traces show it.
  std::string name;
  Span span;
  Home home = {};
  /// Without `self`.
  std::vector<RoutineParameter> parameters = {};
  TypeId result = kVoidType;

  // Its source is one of these two. A method that classes must supply has neither, nor has what the checker makes up.
  const ast::Body* body = nullptr;
  const ast::Expr* value = nullptr;

  // Of a function, method, handler or command.
  const ast::Function* declaration = nullptr;
  SymbolId symbol = kNone;
  StepId step = kNone;
  /// Of a command: what the program will say of it, with routines for functions. A question's first parameter, here and
  /// in `parameters`, is `asked`.
  Command command = {};
  /// Of a listener: its `when`.
  RoutineId guard = kNone;
  /// Of an initializer.
  ConstantId constant = kNone;
  /// Whether that is an option, whose value no code may take for granted.
  bool isOption = false;
  /// Of a `public when` method.
  RoutineId visibleWhen = kNone;

  // What checking its body gives. An initializer that turns out to be a literal has no tree.
  const Node* tree = nullptr;
  std::vector<TypeId> locals = {};
  std::vector<LocalName> localNames = {};
  bool hasErrors = false;

  bool isView() const { return declaration != nullptr && declaration->isView; }
  bool hasSelf() const {
    return home.type != kNone && kind != RoutineKind::SurvivingTerm && kind != RoutineKind::Initializer;
  }
};

/// An attribute, device or state, or the memory of a `when` member, which has no name.
struct Attribute {
  std::string_view name;
  Span span = {};
  SymbolId symbol = kNone;
  ObjectTypeId declaredIn = kNone;
  TypeId type = kErrorType;
  FieldKind kind = FieldKind::Plain;
  std::string_view formerName = {};
  std::string_view doc = {};
  ConstantId initial = kNone;
  /// `Owner` is what an unmarked one has.
  Visibility visibility = Visibility::Owner;
  RoutineId visibleWhen = kNone;
  bool remembered = false;
  bool unlisted = false;
  /// Into `Model::devices`. It is `kNone` for a device that a behavior leaves to its classes.
  uint32_t device = kNone;

  // Of a state or a `when` member.
  std::string_view outer = {};
  bool isInitial = false;
  RoutineId condition = kNone;
  /// Whether it is derived, here or in a class of this type.
  bool isDerived = false;
};

/// `public when (…) owner;`.
struct Reveal {
  /// `kNone` for `class`.
  FieldId field = kNone;
  Visibility visibility = Visibility::Public;
  RoutineId visibleWhen = kNone;
  Span span;
  bool remembered = false;
};

/// An `enter` or `exit` block, or what a `when` member does.
struct EnterOrExit {
  RoutineId routine = kNone;
  bool isExit = false;
  /// Of a `when` member: its condition.
  RoutineId trigger = kNone;
};

struct EventListener {
  EventId event = kNone;
  RoutineId routine = kNone;
  bool instead = false;
  bool survives = false;
  /// Of an `instead` listener.
  RoutineId condition = kNone;
};

/// Its names can be resolved only once all classes are merged; `effect` then holds them, with routines for functions.
struct DeclaredEffect {
  const ast::Effect* syntax = nullptr;
  Home home;
  Effect effect;
  /// Of one with a `for` that survives: a map from ids to its lists.
  TypeId survivingItemsType = kNone;
};

struct DeclaredDevice {
  const ast::Device* syntax = nullptr;
  Home home;
  ClassId type = kNone;
  std::vector<std::pair<FieldId, ConstantId>> values = {};
};

/// What the parts of one class or behavior declare, in source order.
struct OwnMembers {
  std::vector<Attribute> attributes;
  std::vector<Reveal> reveals;
  std::vector<RoutineId> methods;
  std::vector<EnterOrExit> entersAndExits;
  std::vector<EventListener> listeners;
  /// Into `Model::effects`.
  std::vector<uint32_t> effects;
};

/// A method, handler or command, as one class or behavior has it after merging.
struct MergedMethod {
  /// Its name, after `State.` if it stands in one.
  std::string_view key;
  RoutineId routine = kNone;
  bool shown = false;
  /// The declaration whose mark says so.
  RoutineId marked = kNone;
  /// The methods of states that answer in its place: the innermost first, then as their states are declared.
  std::vector<RoutineId> overrides = {};
  /// The hook that it is, or `Hook::None`. The check of purity decides.
  Hook hook = {};
};

struct Ancestor {
  ObjectTypeId type = kNone;
  /// The name after `implements` that brings it; for the type itself, its own name.
  Span span;
};

/// A class, a behavior or `object`.
struct ObjectInfo {
  std::string_view name;
  SymbolId symbol = kNone;
  TypeId type = kErrorType;
  bool isClass = false;
  bool standard = false;
  std::vector<const ast::Decl*> parts = {};
  OwnMembers own = {};

  /// Its behaviors in canonical order, and last itself.
  std::vector<Ancestor> lineage = {};
  /// Indexed by `FieldId`.
  std::vector<Attribute> attributes = {};
  std::unordered_map<std::string_view, FieldId> attributeIndex = {};
  /// In canonical order.
  std::vector<MergedMethod> methods = {};
  std::unordered_map<std::string_view, uint32_t> methodIndex = {};

  /// What others see it as, unless `classShownWhen` holds; `kNone` if all see its class.
  ObjectTypeId maskedAs = kNone;
  RoutineId classShownWhen = kNone;
  /// Members whose declarations were lost to errors.
  std::unordered_set<std::string_view> lost = {};
  /// An error hides a whole part or behavior, so that it may have any member.
  bool incomplete = false;

  // Each null if there is none.
  const Attribute* findAttribute(std::string_view attributeName) const;
  const MergedMethod* findMethod(std::string_view key) const;
  /// The method that a name means inside `state`: that of the class body, or else of the outermost state around.
  const MergedMethod* findMethodFrom(std::string_view state, std::string_view methodName) const;

  /// The states from the outermost down to `state` itself.
  std::vector<std::string_view> statePath(std::string_view state) const;
  bool mayHave(std::string_view memberName) const { return incomplete || lost.contains(memberName); }
  FieldId fieldOf(const Attribute& attribute) const { return static_cast<FieldId>(&attribute - attributes.data()); }
};

std::string methodKey(std::string_view state, std::string_view methodName);

}  // namespace pbml::sema
