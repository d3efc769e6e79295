#include <algorithm>

#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {

void checkListeners(Model& model) {
  const auto takes = [&](const RoutineParameter& sent, const RoutineParameter& taken) {
    return isSubtype(model, sent.type, taken.type);
  };
  for (const ObjectInfo& object : model.objects) {
    for (const EventListener& listener : object.own.listeners) {
      const std::vector<RoutineParameter>& sent = model.eventParameters[listener.event];
      const Routine& routine = model.routines[listener.routine];
      if (std::equal(sent.begin(), sent.end(), routine.parameters.begin(), routine.parameters.end(), takes)) continue;
      const std::string& event = model.program.events[listener.event].name;
      model.report(Code::TypeMismatch, routine.span, "this listener does not have the parameters of `{}`", event)
          .advise("write `on {}{}`, and choose among events with `when (…)`", event, parameterList(model, sent));
    }
  }
}

}  // namespace pbml::sema
