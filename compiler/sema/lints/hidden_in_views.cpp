#include "compiler/sema/lints/lints.hpp"
#include "core/library/hooks.hpp"

namespace pbml::sema {

void lintHiddenInViews(Model& model, const CallGraph& calls) {
  const auto hasEyes = [&](const MergedMethod& method) {
    return model.routines[method.routine].isView() ||
           (method.hook != Hook::None && info(method.hook).eyes == HookEyes::Always);
  };
  std::vector<RoutineId> shown;
  std::vector<RoutineId> starts;
  // In a view, a `public` method is not run: it gives what the report has.
  for (const ObjectInfo& object : model.objects) {
    for (const MergedMethod& method : object.methods) {
      if (!method.shown) continue;
      shown.push_back(method.routine);
      shown.insert(shown.end(), method.overrides.begin(), method.overrides.end());
    }
  }
  for (const MergedMethod& method : model.objects[kPlayerClass].methods) {
    if (!hasEyes(method)) continue;
    starts.push_back(method.routine);
    starts.insert(starts.end(), method.overrides.begin(), method.overrides.end());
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
  for (const RoutineId id : calls.routinesReached(std::move(starts), shown)) {
    if (isLintable(model.routines[id])) forEachNode(*model.routines[id].tree, warnOfRead);
  }
}

}  // namespace pbml::sema
