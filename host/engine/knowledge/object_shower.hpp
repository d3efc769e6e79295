#pragma once

#include <map>

#include "host/engine/knowledge/value_censor.hpp"

namespace pbml::host {

/// Shows the objects that are before one player's eyes.
class ObjectShower {
 public:
  enum class Members : uint8_t { All, Remembered };

  /// See `ValueCensor` for `seen`.
  ObjectShower(vm::Game& game, const Knower& knower, const std::vector<vm::Ref>* seen, ShownMemory& memory)
      : game_(game), knower_(knower), censor_(game, knower, seen, memory), memory_(memory) {}

  /// A remembered member that the player does not see now is as they last saw it.
  ShownObject show(vm::Ref object, Members members);

 private:
  struct Member {
    std::string_view name;
    /// It is one of the two.
    FieldId field = kNone;
    const Method* method = nullptr;
    ShownAttribute::Role role = ShownAttribute::Role::Plain;
    bool remembered = false;
    bool unlisted = false;
  };

  /// How the objects of one class look behind one mask, or none.
  struct Look {
    std::string_view className;
    std::vector<Member> members;
  };

  const Look& lookOf(ClassId type, const Mask* mask);
  std::optional<ShownValue> valueNow(vm::Ref object, const Member& member);
  /// Gives whether it is withheld.
  bool showRelation(vm::Ref object, FieldId field, Members members, const ShownObject* earlier,
                    std::optional<int64_t>& id);

  vm::Game& game_;
  const Knower& knower_;
  ValueCensor censor_;
  ShownMemory& memory_;
  std::map<std::pair<ClassId, const Mask*>, Look> looks_;
  std::vector<ShownAttribute> attributes_;
};

}  // namespace pbml::host
