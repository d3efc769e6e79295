#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/program/code.hpp"

namespace pbml {

/// Its values are in core/library/hooks.hpp, so that a new hook does not rebuild all that uses a `Program`.
enum class Hook : uint8_t;

// A class as the VM sees it: its parts and behaviors merged, and each kind of member in canonical order.
// A member's `state` is the innermost state it stands in, or `kNone` for the class body.

enum class Visibility : uint8_t { Owner, Public, PublicWhen, Hidden };

enum class FieldKind : uint8_t {
  Plain,
  Stat,
  Device,
  State,
  /// The memory of a `when` member, which code cannot name. It is called `when` plus its condition's tokens, so that
  /// it keeps its name when other members come and go.
  Trigger
};

struct Field {
  std::string name;
  /// From `was`.
  std::string formerName;
  TypeId type = kNone;
  FieldKind kind = FieldKind::Plain;
  /// `kNone` for the type's zero value, and for states.
  ConstantId initial = kNone;
  /// `parent` and `owner` are `Public` unless restated, but do not by that make their object visible.
  Visibility visibility = Visibility::Owner;
  /// Of `PublicWhen`: `(self, viewer) -> boolean`.
  FunctionId visibleWhen = kNone;
  Span span;
  std::string doc;
  bool remembered = false;
  bool unlisted = false;
};

/// Outer states come before their inner ones, and otherwise as first declared.
struct State {
  FieldId field = kNone;
  StateId outer = kNone;
  bool initial = false;
  /// Of a derived state or a `when` member: `(self) -> boolean`.
  FunctionId condition = kNone;
};

/// An `enter` or `exit` block: `(self)`.
struct Block {
  FunctionId function = kNone;
  StateId state = kNone;
};

/// A state's own answer to a method.
struct Override {
  StateId state = kNone;
  FunctionId function = kNone;
};

struct Method {
  std::string name;
  FunctionId function = kNone;
  /// The first whose state is active wins: innermost first, then as declared.
  std::vector<Override> overrides;
  /// A `public` method, which reports show as a value.
  bool shown = false;
  std::string doc;
  /// The hook that it is, or `Hook::None`.
  Hook hook = {};
  // These are of one that is shown, and are as for a `Field`.
  FunctionId visibleWhen = kNone;
  bool remembered = false;
  bool unlisted = false;
  /// Whether it runs with its player's eyes. Its code is then among `Class::views`, and `function` only asks for that.
  bool isView = false;
};

struct Handler {
  Method method;
  StepId step = kNone;
  StateId state = kNone;
};

struct Listener {
  EventId event = kNone;
  /// `(self, the event's arguments)`. It tests its own `when`, unless it is an `instead` listener.
  FunctionId function = kNone;
  StateId state = kNone;
  bool instead = false;
  bool survives = false;
  /// The `when` of an `instead` listener, with the same parameters.
  FunctionId condition = kNone;
};

struct Parameter {
  std::string name;
  TypeId type = kNone;
  // Each `kNone` if not given. Bounds have the parameter's type, or that of a list parameter's items.
  ConstantId lowest = kNone;
  ConstantId highest = kNone;
  ConstantId fallback = kNone;
  // Each `(self, the earlier parameters)`, or `kNone` if not given.
  /// Gives a list, or the start of a range if there is a `domainEnd`.
  FunctionId domain = kNone;
  FunctionId domainEnd = kNone;
  FunctionId leastCount = kNone;
  /// `kNone` in `count 2`.
  FunctionId mostCount = kNone;

  bool isRestricted() const { return domain != kNone || leastCount != kNone; }
};

struct Command {
  std::string name;
  /// `(self, parameters)`.
  FunctionId function = kNone;
  std::vector<Parameter> parameters;
  /// `kNone` for `handles priority`.
  StepId step = kNone;
  StateId state = kNone;
  bool preview = false;
  std::string doc;
  // Both take the command's parameters, but read none that the player gives.
  FunctionId guard = kNone;
  FunctionId guardReason = kNone;
  /// Whether it has a guard, a domain or a count.
  bool restricted = false;
  /// Whether its body draws no dice and reads only what its player knows, and a guard or domain might feel its
  /// writes. A preview then runs it for the sake of later orders.
  bool foreseeable = false;
  /// Of a question: how many parameters `ask` fills. The first of them is `asked`.
  uint32_t filled = 0;
  /// Of a question: what `ask` emits to put it. `kNone` if nothing asks it.
  EventId event = kNone;

  /// From `was`.
  std::string formerName;

  bool isQuestion() const { return filled != 0; }
};

enum class EffectOp : uint8_t { Assign, Add, Percent };

struct Effect {
  /// Its receiver is the type that feels the effect.
  MemberRefId stat = kNone;
  EffectOp op = EffectOp::Add;
  /// Written with `-=`.
  bool negated = false;
  Range range;
  /// Of range `To`.
  FieldId toField = kNone;
  // Both `(self, target)`. An effect that survives takes `(owner, target)` instead, and has no `self`.
  // These and the key take the item last, if there is a `for`.
  FunctionId amount = kNone;
  FunctionId condition = kNone;
  /// `(self)` or `(owner)`.
  FunctionId key = kNone;
  /// `(self)`: the list of its `for`.
  FunctionId items = kNone;
  /// Of one with a `for` that survives: the world's hidden field that keeps the lists of destroyed sources, by id.
  FieldId survivingItems = kNone;
  /// An int, or `kNone` for layer 0.
  ConstantId layer = kNone;
  /// The condition's source, for `pbml why`.
  Span conditionSpan;
  bool survives = false;
  /// Of one that survives: its source without layout, by which a saved game knows it.
  std::string wording;
  StateId state = kNone;
  Span span;
};

struct Device {
  FieldId field = kNone;
  ClassId type = kNone;
  std::vector<std::pair<FieldId, ConstantId>> values;
};

struct Class {
  std::string name;
  std::string formerName;
  std::string doc;
  Span span;
  std::vector<Field> fields;
  std::vector<State> states;
  std::vector<Device> devices;
  /// What `CallMethod` and the host can call by name: the methods and handlers of the class body, and the methods of
  /// states that code calls by `CallMethod`.
  std::vector<Method> methods;
  std::vector<Handler> handlers;
  std::vector<Listener> listeners;
  std::vector<Command> commands;
  /// The commands that handle `question`.
  std::vector<Command> questions;
  std::vector<Effect> effects;
  std::vector<Block> enters;
  std::vector<Block> exits;
  std::vector<Method> views;
  /// Into `Program::masks`: how it looks to those who may not see its class. `kNone` if all may.
  uint32_t mask = kNone;
  /// `(self, viewer) -> boolean`, or `kNone` if only its owner does.
  FunctionId classShownWhen = kNone;
  /// With `hidden id`, the field that has each object's number. The world has none, and keeps here the first id that
  /// is hidden, and in the next field the key to the numbers.
  FieldId numberField = kNone;

  bool hasRemembered() const;

  /// `kNone` if there is none.
  FieldId findField(std::string_view fieldName) const;
  const Method* findMethod(std::string_view methodName) const;
  /// Null if the class does not define it.
  const Method* findHook(Hook hook) const;
};

}  // namespace pbml
