#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "compiler/sema/model/graph.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// Who may call whom. Its vertices are the routines, then one for each `MemberRef`, which leads to every method that
/// may answer it.
class CallGraph {
 public:
  explicit CallGraph(const Model& model);

  const Graph& callees() const { return callees_; }
  const Graph& callers() const { return callers_; }
  /// The vertex that a node calls, or `kNone`.
  uint32_t calleeOf(const Node& node) const;
  /// These routines and all that they may call, each once. The walk neither gives nor passes through one of `stops`.
  std::vector<RoutineId> routinesReached(std::vector<RoutineId> starts, const std::vector<RoutineId>& stops = {}) const;

 private:
  void addAnswers(const Model& model, ObjectTypeId type, MemberRefId member);

  uint32_t routineCount_;
  Graph callees_;
  Graph callers_;
};

/// Which routines may do a certain thing, by themselves or through what they call.
class Reach {
 public:
  using Test = std::function<bool(const Node&)>;

  Reach(const Model& model, const CallGraph& calls, const Test& does);

  bool operator[](uint32_t vertex) const { return next_[vertex] != kNone; }
  /// Whether a method may, or one that a state puts in its place.
  bool operator[](const MergedMethod& method) const;
  /// Whether a node does the thing, or calls what may.
  bool through(const Node& node) const;
  /// For a routine that may do it: the calls on a shortest way there, and last the node that does it.
  NodeList trail(RoutineId routine) const;

 private:
  const Model& model_;
  const CallGraph& calls_;
  Test does_;
  /// For each vertex, the next on the way; itself if it does the thing.
  std::vector<uint32_t> next_;
};

}  // namespace pbml::sema
