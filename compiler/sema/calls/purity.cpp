#include <algorithm>
#include <string>
#include <unordered_set>

#include <fmt/format.h>
#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/hooks.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

std::string deedOf(const Program& program, const Node& node) {
  switch (node.opcode) {
    case Opcode::Write:
    case Opcode::StoreAttribute: return "writes an attribute";
    case Opcode::Goto: return "changes a state";
    case Opcode::New: return "makes an object";
    case Opcode::Destroy: return "destroys an object";
    case Opcode::Emit: return program.events[node.first].isQuestion ? "asks a question" : "emits an event";
    case Opcode::CallMethod: return "calls a view";
    case Opcode::Vote: return "votes";
    case Opcode::Pending: return "uses `pending`";
    case Opcode::CallNative: break;
    default: return "reads an object";
  }
  const NativeInfo& native = kNatives.at(node.first);
  if (native.conduct == Conduct::Draws) return "draws a random number";
  return fmt::format("calls `{}{}{}`", native.owner, native.owner.empty() ? "" : "::", native.name);
}

/// A routine's result and parameter types, as `HookInfo` writes them; empty after an error.
std::string bareSignature(const Model& model, const Routine& routine) {
  std::string parameters;
  for (const RoutineParameter& parameter : routine.parameters) {
    if (parameter.type == kErrorType) return {};
    parameters += (parameters.empty() ? "" : ", ") + typeName(model, parameter.type);
  }
  if (routine.result == kErrorType) return {};
  return fmt::format("{} {}({})", typeName(model, routine.result), routine.declaration->name.text, parameters);
}

bool isCallOfView(const Model& model, const Node& node) {
  if (!node.is(Opcode::CallMethod)) return false;
  const MemberRef& member = model.program.members[node.first];
  const MergedMethod* method = model.objects[kPlayerClass].findMethod(member.name);
  return method != nullptr && model.routines[method->routine].isView() &&
         implements(model, kPlayerClass, member.receiver);
}

/// A world's own struct may have the name of one of the library's.
bool givesOwnStructs(const Model& model, const Routine& routine) {
  const Type result = typeInfo(model, routine.result);
  if (result.kind != TypeKind::List || kindOf(model, result.element) != TypeKind::Struct) return false;
  return model.symbols[model.structSymbols[typeInfo(model, result.element).declaration]].span.valid();
}

class PurityChecker {
 public:
  PurityChecker(Model& model, const CallGraph& calls)
      : model_(model),
        changes_(model, calls, changesWorld),
        writes_(model, calls, [](const Node& node) { return changesWorld(node) && !node.is(Opcode::Pending); }),
        draws_(model, calls, drawsRandom),
        reads_(model, calls, readsWorld),
        drives_(model, calls, drivesGame),
        callsView_(model, calls, [&](const Node& node) { return isCallOfView(model, node); }) {}

  void run() {
    for (RoutineId id = 0; id < model_.routines.size(); ++id) checkByKind(id);
    for (ObjectInfo& object : model_.objects) {
      for (MergedMethod& method : object.methods) checkMethod(object, method);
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
      case RoutineKind::CommandTerm:
        forbid(id, {&writes_, &draws_},
               {"a guard, domain or count is worked out whenever orders are listed, and must be pure",
                "do that in the command's body; here, only read, with `pending` if earlier orders count"});
        break;
      case RoutineKind::Probe:
        forbid(id, {&writes_, &draws_}, {"the debugger evaluates only pure expressions", "leave that part out"});
        break;
      case RoutineKind::EffectTerm:
      case RoutineKind::EffectList:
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
    const RoutineKind kind = model_.routines[id].kind;
    if (kind != RoutineKind::Function && kind != RoutineKind::Method && kind != RoutineKind::Test) forbidViews(id);
    if (kind != RoutineKind::Method && model_.routines[id].isView()) refuseView(model_.routines[id]);
  }

  void forbidViews(RoutineId id) {
    forbid(id, {&callsView_},
           {"only the host, tests and other views call a view", "move what both need into an ordinary method",
            Code::Misplaced});
  }

  void refuseView(const Routine& routine) {
    model_
        .report(Code::Misplaced, routine.span, "`{}` cannot be a view, which is a pure method in the body of `Player`",
                routine.declaration->name.text)
        .advise("remove `view`: all that a view calls runs with the same eyes");
  }

  void checkView(const ObjectInfo& object, const MergedMethod& method, const HookInfo* hook) {
    const Routine& routine = model_.routines[method.routine];
    const bool isOfPlayer = object.type == kPlayerType || !object.isClass;
    if (!isOfPlayer || !routine.home.state.empty() || (hook != nullptr && hook->eyes == HookEyes::Never))
      return refuseView(routine);
    if (!object.isClass) return;
    requireConduct(method, hook != nullptr ? hook->conduct : Conduct::Pure,
                   {"a view only looks, and must be pure",
                    "do that in a handler, keep the outcome in an attribute, and read that here"});
  }

  void checkMethod(const ObjectInfo& object, MergedMethod& method) {
    const Routine& routine = model_.routines[method.routine];
    if (routine.kind == RoutineKind::Command) return;
    const HookInfo* hook = findHookNamed(object.name, method.key);
    // No world from before the word `view` has it, so a view of a hook's name is meant as that hook.
    if (hook != nullptr && hook->misfit == HookMisfit::Ordinary && !routine.isView() && !fits(method, *hook))
      hook = nullptr;
    if (hook != nullptr && !requireSignature(routine, *hook)) return;
    if (hook != nullptr) method.hook = hook->hook;
    if (routine.isView() && routine.kind == RoutineKind::Method) return checkView(object, method, hook);
    if (method.shown || (hook != nullptr && hook->eyes != HookEyes::Always)) forbidViews(method.routine);
    if (method.shown && routine.result != kVoidType && routine.parameters.empty()) {
      requireConduct(method, Conduct::Pure,
                     {fmt::format("the `public` method `{}` is shown in reports, and must be pure", method.key),
                      "remove `public`: all code can call any method"});
    } else if (hook != nullptr) {
      requireConduct(method, hook->conduct,
                     {fmt::format("the game calls `{}` when it likes, so it may change nothing", method.key),
                      "do that in a handler instead"});
    }
  }

  bool fits(const MergedMethod& method, const HookInfo& hook) const {
    const Routine& routine = model_.routines[method.routine];
    if (routine.kind != RoutineKind::Method || bareSignature(model_, routine) != hook.signature()) return false;
    if (hook.eyes == HookEyes::Marked || givesOwnStructs(model_, routine)) return false;
    if (hook.conduct == Conduct::Changes) return !drives_[method];
    return !changes_[method] && (hook.conduct == Conduct::Draws || !draws_[method]);
  }

  bool requireSignature(const Routine& routine, const HookInfo& hook) {
    const std::string signature = bareSignature(model_, routine);
    if (signature == hook.signature() && givesOwnStructs(model_, routine)) {
      model_
          .report(Code::TypeMismatch, routine.span, "`{}` must give the library's `{}`, which this world's own hides",
                  hook.name, hook.result)
          .advise("rename the world's struct");
      return false;
    }
    if (signature.empty() || signature == hook.signature()) return true;
    model_
        .report(Code::TypeMismatch, routine.span, "the game calls `{}`, and needs it to be `{}`", hook.name,
                hook.signature())
        .advise("declare it so, or give it another name");
    return false;
  }

  /// Holds the method, and those that states put in its place, to at most this conduct.
  void requireConduct(const MergedMethod& method, Conduct most, const Demand& demand) {
    if (most == Conduct::Changes) return;
    std::vector<RoutineId> answers = method.overrides;
    answers.push_back(method.routine);
    for (const RoutineId answer : answers) {
      forbid(answer, {&changes_}, demand);
      if (most != Conduct::Draws) forbid(answer, {&draws_}, demand);
    }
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
    const std::string deed = deedOf(model_.program, *trail.back());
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
  /// The same, but for `pending`.
  Reach writes_;
  Reach draws_;
  Reach reads_;
  Reach drives_;
  Reach callsView_;
  std::unordered_set<RoutineId> reported_;
};

}  // namespace

void checkPurity(Model& model, const CallGraph& calls) { PurityChecker(model, calls).run(); }

}  // namespace pbml::sema
