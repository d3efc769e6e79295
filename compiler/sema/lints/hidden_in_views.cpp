#include "compiler/sema/lints/lints.hpp"
#include "core/library/hooks.hpp"

namespace pbml::sema {

void lintHiddenInViews(Model& model, const CallGraph& calls) {
  const auto hasEyes = [&](const MergedMethod& method) {
    return model.routines[method.routine].isView() ||
           (method.hook != Hook::None && info(method.hook).eyes == HookEyes::Always);
  };
  std::vector<bool> reached(calls.callees().size());
  std::vector<uint32_t> waiting;
  // In a view, a `public` method is not run: it gives what the report has.
  for (const ObjectInfo& object : model.objects) {
    for (const MergedMethod& method : object.methods) {
      if (!method.shown) continue;
      reached[method.routine] = true;
      for (const RoutineId answer : method.overrides) reached[answer] = true;
    }
  }
  for (const MergedMethod& method : model.objects[kPlayerClass].methods) {
    if (!hasEyes(method)) continue;
    waiting.push_back(method.routine);
    waiting.insert(waiting.end(), method.overrides.begin(), method.overrides.end());
  }
  const auto warnOfRead = [&](const Node& node) {
    if (!node.is(Opcode::LoadAttribute) && !node.is(Opcode::LoadBase)) return;
    const Attribute& attribute = attributeOf(model, node.first);
    if (attribute.visibility != Visibility::Hidden) return;
    model
        .report(Code::HiddenInView, node.span,
                "a view can get here, and there the hidden `{}` is always its zero value", attribute.name)
        .advise("remove `hidden`, or give the player a `public` method that tells what they may know of it");
  };
  while (!waiting.empty()) {
    const uint32_t vertex = waiting.back();
    waiting.pop_back();
    if (reached[vertex]) continue;
    reached[vertex] = true;
    waiting.insert(waiting.end(), calls.callees()[vertex].begin(), calls.callees()[vertex].end());
    if (vertex < model.routines.size() && isLintable(model.routines[vertex]))
      forEachNode(*model.routines[vertex].tree, warnOfRead);
  }
}

}  // namespace pbml::sema
