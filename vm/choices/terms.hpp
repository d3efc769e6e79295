#pragma once

#include <span>
#include <string>

#include "vm/choices/domain.hpp"
#include "vm/interp/machine.hpp"

namespace pbml::vm {

/// Works out a command's guard, domains and counts for one subject.
///
/// It runs them as part of the machine's present actor, so that `pending` sees what the player's earlier orders wrote.
/// The machine must be ready for `Machine::call`, and a failure is a `NestedFailure`.
class Terms {
 public:
  Terms(Machine& machine, Ref subject, const Command& command)
      : machine_(machine), subject_(subject), command_(command) {}

  // These take the arguments that `ask` has filled, if it is a question.
  bool guardHolds(std::span<const Value> filled);
  std::string guardReason(std::span<const Value> filled);

  /// Of the parameter that follows these arguments. It has no null or destroyed objects, but may have unseen ones.
  void findDomain(std::span<const Value> earlier, Domain& domain);
  /// The same, but leaves the values unlisted.
  void findCount(std::span<const Value> earlier, Domain& domain);

 private:
  Slot run(FunctionId term, std::span<const Value> arguments);
  void findDeclared(const Parameter& parameter, std::span<const Value> earlier, Domain& domain);
  void findImplied(const Parameter& parameter, Domain& domain) const;

  Machine& machine_;
  Ref subject_;
  const Command& command_;
};

/// The type of a list parameter's items, or else the parameter's own.
inline TypeId itemTypeOf(const Program& program, const Parameter& parameter) {
  const Type& type = program.types[parameter.type];
  return type.kind == TypeKind::List ? type.element : parameter.type;
}

/// Takes out the objects that the player may not name, unless a question shows them.
void keepNameable(Machine& machine, Ref player, const Command& command, const Parameter& parameter, Domain& domain);

}  // namespace pbml::vm
