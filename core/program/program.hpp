#pragma once

#include <string>
#include <vector>

#include "core/program/classes.hpp"
#include "core/program/code.hpp"
#include "core/program/types.hpp"
#include "core/source/source_file.hpp"

namespace pbml {

/// A literal, or a value that the VM computes once when it loads the program.
struct Constant {
  TypeId type = kNone;
  /// An int, boolean or enum, or a float's bits; 0 is also `null` and the empty list or map.
  int64_t bits = 0;
  /// A string.
  std::string text = {};
  /// A pure function without parameters that reads no object. No constant needs itself, however indirectly.
  FunctionId initializer = kNone;
};

struct Event {
  std::string name;
  std::vector<TypeId> parameters;
  /// An `ask` is compiled to an event of this kind, which is sent to the question's object and has no listeners. Its
  /// parameters are those that `ask` fills.
  bool isQuestion = false;
};

struct Step {
  /// The whole line's name.
  std::string name;
  PhaseId phase = kNone;
  bool priority = false;
  Span span;
};

/// Its steps are `firstStep` up to `endStep`. A bare name that only handlers or commands give is a step too.
struct Phase {
  std::string name;
  StepId firstStep = 0;
  StepId endStep = 0;
};

struct Test {
  std::string name;
  FunctionId function = kNone;
  /// How many seats it has, or `kNone` for two.
  ConstantId players = kNone;
  /// Each is the place of an option among the program's, and its value.
  std::vector<std::pair<uint32_t, ConstantId>> options = {};
};

/// A constant that the host may set.
struct Option {
  std::string name;
  /// Its initializer gives the default.
  ConstantId constant = kNone;
  ConstantId lowest = kNone;
  ConstantId highest = kNone;
};

/// `upgrade "title" { … }`.
struct UpgradeBlock {
  std::string title;
  /// `(world)`.
  FunctionId function = kNone;
};

/// A behavior, or `object`, as the class of those objects whose own class is kept from a player.
struct Mask {
  /// Its behaviors, `object`, and last itself.
  std::vector<ObjectTypeId> types;
  /// It has only fields, states and methods.
  Class shape;
};

/// A checked and compiled world: all that the VM and the host know of the rules.
struct Program {
  SourceSet sources;

  std::vector<Type> types;
  std::vector<Enum> enums;
  std::vector<Struct> structs;
  /// The classes in canonical order, then the behaviors, then `object`.
  std::vector<ObjectType> objectTypes;
  std::vector<Class> classes;
  std::vector<Event> events;
  std::vector<Phase> phases;
  std::vector<Step> steps;
  std::vector<Test> tests;
  std::vector<Option> options;
  std::vector<UpgradeBlock> upgrades;
  std::vector<Mask> masks;

  // What instructions refer to.
  std::vector<Function> functions;
  std::vector<Constant> constants;
  std::vector<MemberRef> members;
  std::vector<Place> places;
  std::vector<Construction> constructions;
  std::vector<Range> ranges;
  std::vector<EffectQuery> effectQueries;

  /// As a designer writes it: `map<string, Ship[]>`.
  std::string typeName(TypeId type) const;
  /// `Local`, `City`, `Player`, `World` or `To`.
  std::string rangeName(const Range& range) const;
  /// The type of the part of a `type` that one step of a `Place` leads to.
  TypeId partType(TypeId type, uint32_t step) const;
  /// Whether the values that a player may give for it can be listed.
  bool canList(const Parameter& parameter) const;
  bool hidesIds() const { return classes[kWorldClass].numberField != kNone; }
  /// Whether what wears the mask seems to be of the object type whose own list of classes this is.
  bool passesAs(const Mask& mask, const std::vector<ClassId>& wanted) const;
  bool isA(ClassId type, ObjectTypeId wanted) const;
  /// `kNone` if there is none.
  PhaseId findPhase(std::string_view name) const;
};

}  // namespace pbml
