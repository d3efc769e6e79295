// Which commands a preview may run without being asked to.
//
// A domain such as `1..pending(ships) + 1` depends on what the player's earlier orders wrote, so listing orders means
// running those. But a body that reads a secret or draws dice could give that away through the domain, before the
// turn. Such a body runs early only if the designer marks it `preview`.

#include <algorithm>

#include <span>
#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

/// Says of one node whether it reads what a player may not know.
class SecretReads {
 public:
  explicit SecretReads(const Model& model) : model_(model) {}

  /// Whoever the player is.
  bool ofAnyone(const Node& node) const {
    if (node.kind != NodeKind::Operation) return false;
    switch (node.opcode) {
      case Opcode::LoadAttribute:
      case Opcode::Pending:
        return attributeRead(node).visibility != Visibility::Public || mayBeVeiled(node.children[0]->type);
      case Opcode::All:
      case Opcode::Children: return !isAlwaysSeen(typeInfo(model_, node.type).element);
      case Opcode::Has: return !isAlwaysSeen(node.first);
      case Opcode::Is:
      case Opcode::As:
      case Opcode::CallMethod: return mayBeMasked(node.children[0]->type);
      case Opcode::LoadBase:
      case Opcode::Effects:
      case Opcode::EffectsOnKey: return true;
      case Opcode::CallNative: return drawsRandom(node) || static_cast<Native>(node.first) == Native::playerSees;
      default: return false;
    }
  }

  /// In code whose `self` belongs to the player.
  bool ofOwner(const Node& node) const {
    if (node.children.empty() || !isOwn(*node.children[0])) return ofAnyone(node);
    if (node.is(Opcode::LoadAttribute) || node.is(Opcode::Pending))
      return attributeRead(node).visibility == Visibility::Hidden;
    return !node.is(Opcode::Children) && !node.is(Opcode::Has) && ofAnyone(node);
  }

  /// Whether it is `self` or its owner.
  bool isOwn(const Node& object) const {
    if (object.is(Opcode::LoadLocal)) return object.first == 0;
    return object.is(Opcode::LoadAttribute) && model_.program.members[object.first].name == "owner" &&
           isOwn(*object.children[0]);
  }

 private:
  const Attribute& attributeRead(const Node& node) const {
    return attributeOf(model_, node.is(Opcode::Pending) ? model_.program.places[node.first].root : node.first);
  }

  template <typename Test>
  bool anyClassOf(TypeId type, const Test& test) const {
    return std::ranges::any_of(model_.program.objectTypes[typeInfo(model_, type).declaration].classes,
                               [&](ClassId id) { return test(model_.objects[id]); });
  }

  bool mayBeVeiled(TypeId type) const {
    return anyClassOf(type, [](const ObjectInfo& object) {
      return object.findMethod("visibleTo") != nullptr || object.maskedAs != kNone;
    });
  }

  bool mayBeMasked(TypeId type) const {
    return kindOf(model_, type) == TypeKind::Object &&
           anyClassOf(type, [](const ObjectInfo& object) { return object.maskedAs != kNone; });
  }

  bool isAlwaysSeen(TypeId type) const {
    const auto showsNothing = [](const ObjectInfo& object) {
      return std::ranges::none_of(std::span(object.attributes).subspan(kOwnerField + 1),
                                  [](const Attribute& each) { return each.visibility == Visibility::Public; });
    };
    return !mayBeVeiled(type) && !anyClassOf(type, showsNothing);
  }

  const Model& model_;
};

}  // namespace

void markForeseeableCommands(Model& model, const CallGraph& calls) {
  const auto isRestricted = [](const Routine& routine) { return routine.command.restricted; };
  if (std::ranges::any_of(model.routines, &Routine::hasErrors) || model.report.errorCount() > 0) return;
  if (std::ranges::none_of(model.routines, isRestricted)) return;
  const SecretReads secrets(model);
  const Reach ofAnyone(model, calls, [&](const Node& node) { return secrets.ofAnyone(node); });
  const Reach ofOwner(model, calls, [&](const Node& node) {
    const bool leavesOwn = node.is(Opcode::Call) || (node.is(Opcode::CallMethod) && !secrets.isOwn(*node.children[0]));
    return leavesOwn ? ofAnyone.through(node) : secrets.ofOwner(node);
  });
  for (RoutineId id = 0; id < model.routines.size(); ++id) {
    Routine& routine = model.routines[id];
    routine.command.foreseeable = routine.kind == RoutineKind::Command && !routine.command.isQuestion() && !ofOwner[id];
  }
}

}  // namespace pbml::sema
