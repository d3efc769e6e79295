#include "compiler/sema/calls/call_graph.hpp"

#include <algorithm>

namespace pbml::sema {

CallGraph::CallGraph(const Model& model)
    : routineCount_(static_cast<uint32_t>(model.routines.size())),
      callees_(routineCount_ + model.program.members.size()),
      callers_(callees_.size()) {
  for (RoutineId id = 0; id < routineCount_; ++id) {
    if (model.routines[id].tree == nullptr) continue;
    forEachNode(*model.routines[id].tree, [&](const Node& node) {
      if (const uint32_t callee = calleeOf(node); callee != kNone) callees_[id].push_back(callee);
    });
  }
  for (MemberRefId member = 0; member < model.program.members.size(); ++member) {
    const MemberRef& reference = model.program.members[member];
    if (reference.parameterCount == 0) continue;
    const std::vector<ClassId>& classes = model.program.objectTypes[reference.receiver].classes;
    for (const ClassId type : classes) addAnswers(model, type, member);
    // A behavior that no class has yet is judged by its own methods.
    if (classes.empty()) addAnswers(model, reference.receiver, member);
  }
  for (uint32_t caller = 0; caller < callees_.size(); ++caller) {
    std::vector<uint32_t>& called = callees_[caller];
    std::sort(called.begin(), called.end());
    called.erase(std::unique(called.begin(), called.end()), called.end());
    for (const uint32_t callee : called) callers_[callee].push_back(caller);
  }
}

void CallGraph::addAnswers(const Model& model, ObjectTypeId type, MemberRefId member) {
  const MergedMethod* method = model.objects[type].findMethod(model.program.members[member].name);
  if (method == nullptr) return;
  std::vector<uint32_t>& answers = callees_[routineCount_ + member];
  answers.push_back(method->routine);
  answers.insert(answers.end(), method->overrides.begin(), method->overrides.end());
}

std::vector<RoutineId> CallGraph::routinesReached(std::vector<RoutineId> starts,
                                                  const std::vector<RoutineId>& stops) const {
  std::vector<bool> seen(callees_.size());
  for (const RoutineId stop : stops) seen[stop] = true;
  std::vector<RoutineId> reached;
  for (std::vector<uint32_t> waiting = std::move(starts); !waiting.empty();) {
    const uint32_t vertex = waiting.back();
    waiting.pop_back();
    if (seen[vertex]) continue;
    seen[vertex] = true;
    waiting.insert(waiting.end(), callees_[vertex].begin(), callees_[vertex].end());
    if (vertex < routineCount_) reached.push_back(vertex);
  }
  return reached;
}

uint32_t CallGraph::calleeOf(const Node& node) const {
  if (node.is(Opcode::CallMethod)) return routineCount_ + node.first;
  return node.is(Opcode::Call) ? node.first : kNone;
}

Reach::Reach(const Model& model, const CallGraph& calls, const Test& does)
    : model_(model), calls_(calls), does_(does), next_(calls.callees().size(), kNone) {
  std::vector<uint32_t> queue;
  for (RoutineId id = 0; id < model.routines.size(); ++id) {
    const Node* tree = model.routines[id].tree;
    if (tree == nullptr || !anyNode(*tree, does)) continue;
    next_[id] = id;
    queue.push_back(id);
  }
  for (size_t head = 0; head < queue.size(); ++head) {
    for (const uint32_t caller : calls.callers()[queue[head]]) {
      if (next_[caller] != kNone) continue;
      next_[caller] = queue[head];
      queue.push_back(caller);
    }
  }
}

bool Reach::operator[](const MergedMethod& method) const {
  return (*this)[method.routine] ||
         std::any_of(method.overrides.begin(), method.overrides.end(), [&](RoutineId id) { return (*this)[id]; });
}

bool Reach::through(const Node& node) const {
  const uint32_t callee = calls_.calleeOf(node);
  return callee == kNone ? does_(node) : (*this)[callee];
}

NodeList Reach::trail(RoutineId routine) const {
  NodeList nodes;
  for (uint32_t vertex = routine;; vertex = next_[vertex]) {
    if (vertex >= model_.routines.size()) continue;
    const bool isLast = next_[vertex] == vertex;
    const Node* first = nullptr;
    forEachNode(*model_.routines[vertex].tree, [&](const Node& node) {
      if (first == nullptr && (isLast ? does_(node) : calls_.calleeOf(node) == next_[vertex])) first = &node;
    });
    nodes.push_back(first);
    if (isLast) return nodes;
  }
}

}  // namespace pbml::sema
