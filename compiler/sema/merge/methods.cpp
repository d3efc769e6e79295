#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_map>

#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

bool sameTypeOrUnknown(TypeId one, TypeId other) { return one == other || one == kErrorType || other == kErrorType; }

bool sameSignature(const Routine& one, const Routine& other) {
  return (one.kind == RoutineKind::Command) == (other.kind == RoutineKind::Command) &&
         sameTypeOrUnknown(one.result, other.result) &&
         std::equal(one.parameters.begin(), one.parameters.end(), other.parameters.begin(), other.parameters.end(),
                    [](const auto& left, const auto& right) { return sameTypeOrUnknown(left.type, right.type); });
}

ast::Name nameOfMethod(const Routine& method) { return method.declaration->name; }

class MethodMerger {
 public:
  MethodMerger(Model& model, ObjectTypeId type) : model_(model), object_(model.objects[type]) {}

  void run() {
    for (const Ancestor& ancestor : object_.lineage) {
      for (const RoutineId method : model_.objects[ancestor.type].own.methods)
        enter({model_.routines[method].span, ancestor, method});
    }
    for (const Entrant& entrant : entrants_) {
      if (winnerOf(*entrant.contest).routine == entrant.method) accept(*entrant.contest);
    }
    for (const MergedMethod& method : object_.methods) replaceOuterMethods(method.routine);
    for (MergedMethod& method : object_.methods) orderOverrides(method);
  }

 private:
  /// The declarations of one name, in the class body or in one state.
  struct Contest {
    std::string_view key;
    Rival latest;
    /// Those with a body that nothing replaces.
    std::vector<Rival> bodies = {};
    /// The latest declaration that is marked `public`, unless a later one is `hidden`.
    RoutineId marked = kNone;
  };
  struct Entrant {
    RoutineId method;
    const Contest* contest;
  };

  static const Rival& winnerOf(const Contest& contest) {
    return contest.bodies.empty() ? contest.latest : contest.bodies.back();
  }

  void enter(const Rival& added) {
    const Routine& method = model_.routines[added.routine];
    const ast::Name name = nameOfMethod(method);
    const std::string_view key =
        method.home.state.empty() ? name.text : model_.keep(methodKey(method.home.state, name.text));
    const auto [entry, isNew] = contests_.try_emplace(key, Contest{key, added});
    Contest& contest = entry->second;
    const Routine& earlier = model_.routines[contest.latest.routine];
    if (!isNew && contest.latest.from.type == added.from.type) {
      model_.report.duplicate(name, earlier.span).advise("there is no overloading: give this one another name");
      return;
    }
    if (!isNew && !implements(model_, added.from.type, contest.latest.from.type) && !sameSignature(method, earlier)) {
      reportClash(model_, object_, name.text, contest.latest, added).advise("their signatures differ: rename one");
      return;
    }
    if (!isNew) requireSameSignature(method, earlier);
    contest.latest = added;
    if (method.declaration->visibility.kind == ast::Visibility::Public) contest.marked = added.routine;
    if (method.declaration->visibility.kind == ast::Visibility::Hidden) contest.marked = kNone;
    if (method.body != nullptr) addRival(model_, contest.bodies, added);
    entrants_.push_back({added.routine, &contest});
  }

  void requireSameSignature(const Routine& method, const Routine& replaced) {
    model_.symbols.unite(replaced.symbol, method.symbol);
    if (sameSignature(method, replaced)) return;
    model_
        .report(Code::TypeMismatch, method.span, "`{}` does not have the signature of `{}`", method.name, replaced.name)
        .note(replaced.span, "that is declared here")
        .advise("declare it as `{}`, or give it another name", signatureOf(model_, replaced));
  }

  void accept(const Contest& contest) {
    const Rival& winner = winnerOf(contest);
    const Routine& method = model_.routines[winner.routine];
    object_.methodIndex.emplace(contest.key, static_cast<uint32_t>(object_.methods.size()));
    object_.methods.push_back({contest.key, winner.routine, contest.marked != kNone, contest.marked});
    requireNoAttributeNamed(method);
    if (!object_.isClass || object_.mayHave(nameOfMethod(method).text)) return;
    if (contest.bodies.size() > 1) {
      reportClash(model_, object_, nameOfMethod(method).text, contest.bodies.front(), winner)
          .advise("give `{}` its own `{}`, or rename one", object_.name, signatureOf(model_, method));
    }
    if (method.body == nullptr && method.kind == RoutineKind::Method && !model_.objects[winner.from.type].isClass) {
      model_
          .report(Code::MissingMethod, winner.from.span, "`{}` does not supply `{}`, which `{}` needs", object_.name,
                  contest.key, model_.objects[winner.from.type].name)
          .note(method.span, "it is declared here")
          .advise("add `{} {{ … }}` to `{}`", signatureOf(model_, method), object_.name);
    }
  }

  /// Code cannot name a command, so that one may be called what it changes: `command research(…)`.
  void requireNoAttributeNamed(const Routine& method) {
    const ast::Name name = nameOfMethod(method);
    const Attribute* attribute = object_.findAttribute(name.text);
    if (attribute == nullptr || method.kind == RoutineKind::Command) return;
    const bool methodIsLater = attribute->declaredIn == method.home.type
                                   ? attribute->span < name.span
                                   : !implements(model_, attribute->declaredIn, method.home.type);
    const bool blameMethod = methodIsLater || !attribute->span.valid();
    model_.report
        .duplicate({name.text, blameMethod ? name.span : attribute->span}, blameMethod ? attribute->span : name.span)
        .advise("a method and an attribute cannot share a name: rename one");
  }

  void replaceOuterMethods(RoutineId id) {
    const Routine& method = model_.routines[id];
    std::vector<std::string_view> around = object_.statePath(method.home.state);
    if (around.empty()) return;
    // The class body is around it, and its own state is not.
    around.back() = "";
    const ast::Name name = nameOfMethod(method);
    for (const std::string_view state : around) {
      const auto outer = object_.methodIndex.find(methodKey(state, name.text));
      if (outer == object_.methodIndex.end()) continue;
      MergedMethod& replaced = object_.methods[outer->second];
      const Routine& original = model_.routines[replaced.routine];
      if (method.kind == RoutineKind::Method && original.kind != RoutineKind::Command) {
        requireSameSignature(method, original);
        replaced.overrides.push_back(id);
      } else {
        model_.report.duplicate(name, original.span)
            .advise("only a plain method of a state replaces a method or handler: give this one another name{}",
                    method.kind == RoutineKind::Handler ? ", or remove its `handles`" : "");
      }
    }
  }

  void orderOverrides(MergedMethod& method) const {
    const auto rank = [&](RoutineId id) {
      const std::string_view state = model_.routines[id].home.state;
      return std::tuple(-static_cast<int>(object_.statePath(state).size()), object_.attributeIndex.at(state));
    };
    std::sort(method.overrides.begin(), method.overrides.end(),
              [&](RoutineId one, RoutineId other) { return rank(one) < rank(other); });
  }

  Model& model_;
  ObjectInfo& object_;
  std::unordered_map<std::string_view, Contest> contests_;
  /// In canonical order.
  std::vector<Entrant> entrants_;
};

}  // namespace

void mergeMethods(Model& model, ObjectTypeId type) { MethodMerger(model, type).run(); }

}  // namespace pbml::sema
