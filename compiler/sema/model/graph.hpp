#pragma once

#include <cstdint>
#include <vector>

namespace pbml::sema {

/// For each vertex, those that it leads to.
using Graph = std::vector<std::vector<uint32_t>>;

/// Vertices that all lead to one another.
struct Component {
  /// Ascending.
  std::vector<uint32_t> vertices;
  bool isCycle = false;
};

/// The strongly connected components, each after all those that it leads to. Uses no recursion.
std::vector<Component> components(const Graph& graph);

}  // namespace pbml::sema
