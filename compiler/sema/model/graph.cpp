#include "compiler/sema/model/graph.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace pbml::sema {
namespace {

/// Tarjan's algorithm, with its own stack.
class ComponentFinder {
 public:
  explicit ComponentFinder(const Graph& graph) : graph_(graph), lowest_(graph.size(), kUnvisited) {}

  std::vector<Component> run() && {
    for (uint32_t vertex = 0; vertex < graph_.size(); ++vertex) {
      if (lowest_[vertex] == kUnvisited) enter(vertex);
      while (!path_.empty()) advance();
    }
    return std::move(found_);
  }

 private:
  static constexpr uint32_t kUnvisited = 0;
  static constexpr uint32_t kFinished = UINT32_MAX;

  struct Visit {
    uint32_t vertex;
    /// Its position on `open_`, from 1.
    uint32_t number;
    size_t nextEdge = 0;
  };

  void enter(uint32_t vertex) {
    open_.push_back(vertex);
    lowest_[vertex] = static_cast<uint32_t>(open_.size());
    path_.push_back({vertex, lowest_[vertex]});
  }

  void advance() {
    Visit& visit = path_.back();
    const std::vector<uint32_t>& edges = graph_[visit.vertex];
    if (visit.nextEdge == edges.size()) {
      if (lowest_[visit.vertex] == visit.number) close(visit);
      path_.pop_back();
    } else if (const uint32_t next = edges[visit.nextEdge]; lowest_[next] == kUnvisited) {
      enter(next);
    } else {
      lowest_[visit.vertex] = std::min(lowest_[visit.vertex], lowest_[next]);
      ++visit.nextEdge;
    }
  }

  void close(const Visit& root) {
    Component component{{open_.begin() + root.number - 1, open_.end()}};
    open_.resize(root.number - 1);
    for (const uint32_t vertex : component.vertices) lowest_[vertex] = kFinished;
    const std::vector<uint32_t>& edges = graph_[root.vertex];
    component.isCycle = component.vertices.size() > 1 || std::count(edges.begin(), edges.end(), root.vertex) > 0;
    std::sort(component.vertices.begin(), component.vertices.end());
    found_.push_back(std::move(component));
  }

  const Graph& graph_;
  std::vector<uint32_t> lowest_;
  std::vector<uint32_t> open_;
  std::vector<Visit> path_;
  std::vector<Component> found_;
};

}  // namespace

std::vector<Component> components(const Graph& graph) { return ComponentFinder(graph).run(); }

}  // namespace pbml::sema
