#include "compiler/sema/lints/accesses.hpp"

#include <algorithm>
#include <utility>

#include "compiler/sema/bodies/targets.hpp"

namespace pbml::sema {

std::optional<Access> readOf(const Model& model, const Node& node) {
  Target target = splitTarget(&node);
  if (!target.root->is(Opcode::LoadAttribute)) return std::nullopt;
  return Access{&node, target.root->children[0], model.program.members[target.root->first].name, std::move(target.path),
                std::move(target.keys)};
}

Access accessOf(const Model& model, const Node& node) {
  const Place& place = model.program.places[node.first];
  const auto keysEnd = node.children.end() - (node.is(Opcode::Write) ? 1 : 0);
  return {&node,
          node.children[0],
          model.program.members[place.root].name,
          place.path,
          {node.children.begin() + 1, keysEnd}};
}

bool overlap(const Access& one, const Access& other) {
  const auto shareStart = [](const auto& left, const auto& right, const auto& equal) {
    const auto [inLeft, inRight] = std::mismatch(left.begin(), left.end(), right.begin(), right.end(), equal);
    return inLeft == left.end() || inRight == right.end();
  };
  return one.attribute == other.attribute && sameCode(*one.object, *other.object) &&
         shareStart(one.path, other.path, std::equal_to<>()) &&
         shareStart(one.keys, other.keys, [](const Node* left, const Node* right) { return sameCode(*left, *right); });
}

bool readsAttribute(const Model& model, const Node& code, std::string_view attribute) {
  return anyNode(code, [&](const Node& node) {
    return node.is(Opcode::LoadAttribute) && model.program.members[node.first].name == attribute;
  });
}

}  // namespace pbml::sema
