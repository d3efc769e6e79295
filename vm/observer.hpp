#pragma once

#include <span>
#include <string_view>

#include "core/diagnostics/diagnostic.hpp"
#include "core/program/program.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

class Fault;

/// Takes a game's output, in canonical order, on the thread that runs the game.
class Console {
 public:
  virtual ~Console() = default;
  /// Whole lines.
  virtual void print(std::string_view /*text*/) {}
  /// Called once for each kind of warning and set of places, however often it arises.
  virtual void warn(const Diagnostic& /*warning*/) {}
  /// For showing progress: a round of a phase begins.
  virtual void roundBegins() {}
};

/// One run of a handler, listener or block, or one attempt at an order.
struct ActorInfo {
  FunctionId function = kNone;
  Ref self = kNull;
  /// Of an order.
  Ref player = kNull;
  int64_t orderLine = 0;
};

/// A write to an attribute or a part of one. Its values are borrowed for the call.
struct WriteInfo {
  Ref object = kNull;
  FieldId field = kNone;
  /// A list index, map key or struct field for each step into the attribute.
  std::span<const Slot> path;
  WriteKind kind = WriteKind::Set;
  /// An assignment with `=`, whose kind is `Set`.
  bool immediate = false;
  Slot value = 0;
  TypeId valueType = kNone;
  Span span;
};

/// Watches a game, for `--trace`, `why` and `audit`. A watched game runs on one thread, and its image must be made
/// with `observable`.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void waveBegins() {}
  virtual void actorBegins(const ActorInfo& /*actor*/) {}
  /// The latest actor was an order, and has been undone.
  virtual void actorUndone() {}
  /// The wave's commit failed on an order. All of it has been undone, and it begins again.
  virtual void waveUndone() {}
  /// A `goto` shows as two `set`s.
  virtual void wrote(const WriteInfo& /*write*/) {}
  /// Code has read an attribute that some code assigns immediately.
  virtual void readAssignable(Ref /*object*/, FieldId /*field*/, Span /*span*/) {}
  virtual void voted(Vote /*vote*/, Span /*span*/) {}
  /// The writes are merged and the states updated.
  virtual void committed() {}

  virtual void emitted(EventId /*event*/, std::span<const Slot> /*arguments*/, Span /*span*/) {}
  virtual void delivered(EventId /*event*/, std::span<const Slot> /*arguments*/, Ref /*listener*/,
                         FunctionId /*code*/) {}
  /// An `instead` listener is about to run in place of the event's delivery.
  virtual void replaced(EventId /*event*/, std::span<const Slot> /*arguments*/, Ref /*listener*/, FunctionId /*code*/) {
  }
  /// `subject` is the object whose command it is. A question that `lapses` is never answered.
  virtual void questionPut(Ref /*player*/, Ref /*subject*/, const Command& /*question*/, bool /*lapses*/) {}
  virtual void stateChanged(Ref /*object*/, StateId /*state*/, bool /*active*/) {}
  /// `anchor` is the object or player whose range the effect now fills or has left.
  virtual void effectChanged(Ref /*source*/, const Effect& /*effect*/, Ref /*anchor*/, bool /*added*/) {}
  /// The list of an effect's `for` has been found to be another.
  virtual void effectItemsChanged(Ref /*source*/, const Effect& /*effect*/, TypeId /*itemType*/,
                                  std::span<const Slot> /*items*/) {}

  // These need a program that is compiled for a debugger, and an image that is made `steppable`.

  virtual void entered(FunctionId /*function*/) {}
  /// The latest function to be entered has failed. It and its callers are then left.
  virtual void failed(const Fault& /*fault*/, bool /*isRefusal*/) {}
  virtual void left() {}
  /// Says whether the statement's probe is to run. It may throw a `Fault`.
  virtual bool reached(Span /*statement*/, std::span<const Slot> /*locals*/) { return false; }
  virtual void revealed(TypeId /*type*/, Slot /*valueOfProbe*/) {}
};

}  // namespace pbml::vm
