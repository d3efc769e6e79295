#include "compiler/sema/model/tree.hpp"

#include <algorithm>

namespace pbml::sema {

bool sameCode(const Node& left, const Node& right) {
  return left.kind == right.kind && left.opcode == right.opcode && left.first == right.first &&
         left.second == right.second &&
         std::equal(left.children.begin(), left.children.end(), right.children.begin(), right.children.end(),
                    [](const Node* one, const Node* other) { return sameCode(*one, *other); });
}

}  // namespace pbml::sema
