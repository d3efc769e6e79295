#include <algorithm>
#include <string>
#include <unordered_set>

#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

std::string deedOf(const Node& node) {
  switch (node.opcode) {
    case Opcode::Write:
    case Opcode::StoreAttribute: return "writes an attribute";
    case Opcode::Goto: return "changes a state";
    case Opcode::New: return "makes an object";
    case Opcode::Destroy: return "destroys an object";
    case Opcode::Emit: return "emits an event";
    case Opcode::Vote: return "votes";
    case Opcode::Pending: return "uses `pending`";
    case Opcode::CallNative: break;
    default: return "reads an object";
  }
  const NativeInfo& native = kNatives.at(node.first);
  if (native.conduct == Conduct::Draws) return "draws a random number";
  return fmt::format("calls `{}{}{}`", native.owner, native.owner.empty() ? "" : "::", native.name);
}

/// A routine's result and parameter types, as `Callback` writes them; empty after an error.
std::string bareSignature(const Model& model, const Routine& routine) {
  std::string parameters;
  for (const RoutineParameter& parameter : routine.parameters) {
    if (parameter.type == kErrorType) return {};
    parameters += (parameters.empty() ? "" : ", ") + typeName(model, parameter.type);
  }
  if (routine.result == kErrorType) return {};
  return fmt::format("{} {}({})", typeName(model, routine.result), routine.declaration->name.text, parameters);
}

class PurityChecker {
 public:
  PurityChecker(Model& model, const CallGraph& calls)
      : model_(model),
        changes_(model, calls, changesWorld),
        draws_(model, calls, drawsRandom),
        reads_(model, calls, readsWorld),
        drives_(model, calls, drivesGame) {}

  void run() {
    for (RoutineId id = 0; id < model_.routines.size(); ++id) checkByKind(id);
    for (ObjectTypeId type = 0; type < model_.objects.size(); ++type) {
      for (const MergedMethod& method : model_.objects[type].methods) checkMethod(type, method);
    }
  }

 private:
  /// What is demanded of a routine, and what to do instead.
  struct Demand {
    std::string rule;
    std::string_view advice;
    Code code = Code::NotPure;
  };

  void checkByKind(RoutineId id) {
    constexpr std::string_view kAdvice = "do that in a handler, keep the outcome in an attribute, and read that here";
    switch (model_.routines[id].kind) {
      case RoutineKind::Condition: forbid(id, {&changes_, &draws_}, {"a condition must be pure", kAdvice}); break;
      case RoutineKind::EffectTerm:
      case RoutineKind::SurvivingTerm: forbid(id, {&changes_, &draws_}, {"an effect must be pure", kAdvice}); break;
      case RoutineKind::Initializer:
        forbid(id, {&changes_, &draws_, &reads_},
               {"a constant or default is worked out before any game begins",
                "keep it in an attribute, and set that in `enter`"});
        break;
      case RoutineKind::Handler:
      case RoutineKind::Command:
      case RoutineKind::Block:
      case RoutineKind::Listener:
        forbid(id, {&drives_}, {"only a `test` can drive the game", "move it into a `test` block", Code::Misplaced});
        break;
      default: break;
    }
  }

  void checkMethod(ObjectTypeId type, const MergedMethod& method) {
    const Callback* callback = findCallback(type, method.key);
    const Routine& routine = model_.routines[method.routine];
    const bool isShown = method.shown && routine.result != kVoidType && routine.parameters.empty();
    if (routine.kind == RoutineKind::Command || (callback == nullptr && !isShown)) return;
    if (callback != nullptr && !requireSignature(routine, *callback)) return;
    const Demand demand =
        isShown ? Demand{fmt::format("the `public` method `{}` is shown in reports, and must be pure", method.key),
                         "remove `public`: all code can call any method"}
                : Demand{fmt::format("the game calls `{}` when it likes, so it may change nothing", method.key),
                         "do that in a handler instead"};
    std::vector<RoutineId> answers = method.overrides;
    answers.push_back(method.routine);
    for (const RoutineId answer : answers) {
      forbid(answer, {&changes_}, demand);
      if (isShown || !callback->mayDraw) forbid(answer, {&draws_}, demand);
    }
  }

  bool requireSignature(const Routine& routine, const Callback& callback) {
    const std::string signature = bareSignature(model_, routine);
    if (signature.empty() || signature == callback.signature) return true;
    model_
        .report(Code::TypeMismatch, routine.span, "the game calls `{}`, and needs it to be `{}`", callback.name,
                callback.signature)
        .advise("declare it so, or give it another name");
    return false;
  }

  /// Reports the first of `deeds` that the routine may do, if it has not been reported for another.
  void forbid(RoutineId id, std::initializer_list<const Reach*> deeds, const Demand& demand) {
    const auto* const done = std::find_if(deeds.begin(), deeds.end(), [&](const Reach* deed) { return (*deed)[id]; });
    if (done == deeds.end() || !reported_.insert(id).second) return;
    if (!model_.report.hasTimeToSearch()) {
      model_.report(demand.code, model_.routines[id].span, "{}", demand.rule).advise("{}", demand.advice);
      return;
    }
    const NodeList trail = (*done)->trail(id);
    const std::string deed = deedOf(*trail.back());
    Remarks remarks = model_.report(demand.code, trail.front()->span, "{}, but this {}{}", demand.rule,
                                    trail.size() > 1 ? "calls code that " : "", deed);
    constexpr size_t kMostCallsShown = 3;
    for (size_t step = 1; step + 1 < trail.size() && step <= kMostCallsShown; ++step) {
      remarks.note(trail[step]->span, "by way of this call");
    }
    if (trail.size() > 1) remarks.note(trail.back()->span, "this " + deed);
    remarks.advise("{}", demand.advice);
  }

  Model& model_;
  Reach changes_;
  Reach draws_;
  Reach reads_;
  Reach drives_;
  std::unordered_set<RoutineId> reported_;
};

}  // namespace

void checkPurity(Model& model, const CallGraph& calls) { PurityChecker(model, calls).run(); }

}  // namespace pbml::sema
