#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// A read or write of an attribute or a part of one.
struct Access {
  const Node* node = nullptr;
  const Node* object = nullptr;
  std::string_view attribute;
  /// As in `Place`.
  std::vector<uint32_t> path;
  NodeList keys;

  /// Of a write.
  WriteKind kind() const { return static_cast<WriteKind>(node->second); }
  const Node& value() const { return *node->children.back(); }
};

/// What a node reads, if it is `a.b`, `a.b[i].c` or the like.
std::optional<Access> readOf(const Model& model, const Node& node);
/// Of a `Write` or a `Pending`.
Access accessOf(const Model& model, const Node& node);

/// Whether one is, by the same code, the other or a part of it.
bool overlap(const Access& one, const Access& other);
bool readsAttribute(const Model& model, const Node& code, std::string_view attribute);

}  // namespace pbml::sema
