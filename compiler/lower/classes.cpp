#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <map>
#include "compiler/lower/lower.hpp"
#include "core/text/code_layout.hpp"
#include "core/text/unicode.hpp"

namespace pbml::lower {
namespace {

using NameSet = std::unordered_set<std::string_view>;

class ClassLowerer {
 public:
  ClassLowerer(const sema::Model& model, const FunctionIds& functions, const sema::ObjectInfo& object,
               std::vector<Field>& worldFields)
      : model_(model), functions_(functions), object_(object), worldFields_(worldFields) {}

  /// `called` holds the names that code calls methods by.
  Class run(const NameSet& called) && {
    addMembers(called);
    const sema::Symbol& symbol = model_.symbols[object_.symbol];
    class_.doc = symbol.doc;
    class_.span = symbol.span;
    for (const ast::Decl* part : object_.parts) {
      if (const auto& was = part->as<ast::Class>()->was) class_.formerName = was->text;
    }
    for (const sema::Ancestor& ancestor : object_.lineage) addRules(model_.objects[ancestor.type].own);
    class_.classShownWhen = functions_[object_.classShownWhen];
    return std::move(class_);
  }

  Mask asMask(const NameSet& called) && {
    addMembers(called);
    Mask mask{{}, {}};
    for (const sema::Ancestor& ancestor : object_.lineage) mask.types.push_back(ancestor.type);
    mask.types.insert(mask.types.begin(), model_.anyObject());
    mask.shape.name = std::move(class_.name);
    mask.shape.fields = std::move(class_.fields);
    mask.shape.states = std::move(class_.states);
    mask.shape.methods = std::move(class_.methods);
    return mask;
  }

 private:
  void addMembers(const NameSet& called) {
    class_.name = object_.name;
    for (const sema::Attribute& attribute : object_.attributes) addField(attribute);
    for (const sema::MergedMethod& method : object_.methods) addMethod(method, called);
  }

  StateId stateNamed(std::string_view name) const { return name.empty() ? kNone : statesByName_.at(name); }
  StateId stateOf(sema::RoutineId routine) const { return stateNamed(model_.routines[routine].home.state); }

  std::string fieldName(const sema::Attribute& attribute) {
    if (attribute.kind != FieldKind::Trigger) return std::string(attribute.name);
    return uniqueName(fmt::format("when({})", withoutLayout(model_.source(model_.routines[attribute.condition].span))));
  }

  std::string uniqueName(const std::string& name) {
    const int namesakes = ++madeUpNames_[name];
    return namesakes == 1 ? name : fmt::format("{}#{}", name, namesakes);
  }

  void addField(const sema::Attribute& attribute) {
    const FieldId field = object_.fieldOf(attribute);
    class_.fields.push_back({.name = fieldName(attribute),
                             .formerName = std::string(attribute.formerName),
                             .type = attribute.type,
                             .kind = attribute.kind,
                             .initial = attribute.initial,
                             .visibility = attribute.visibility,
                             .visibleWhen = functions_[attribute.visibleWhen],
                             .span = attribute.span,
                             .doc = std::string(attribute.doc),
                             .remembered = attribute.remembered,
                             .unlisted = attribute.unlisted});
    if (attribute.device != kNone) {
      const sema::DeclaredDevice& device = model_.devices[attribute.device];
      class_.devices.push_back({field, device.type, device.values});
    }
    if (attribute.kind != FieldKind::State && attribute.kind != FieldKind::Trigger) return;
    const auto state = static_cast<StateId>(class_.states.size());
    class_.states.push_back({field, stateNamed(attribute.outer), attribute.isInitial, functions_[attribute.condition]});
    if (attribute.kind == FieldKind::State) {
      statesByName_[attribute.name] = state;
    } else {
      triggersByCondition_[attribute.condition] = state;
    }
  }

  void lowerTerms(Command& command) const {
    for (FunctionId* term : {&command.guard, &command.guardReason}) *term = functions_[*term];
    for (Parameter& parameter : command.parameters) {
      for (FunctionId* term : {&parameter.domain, &parameter.domainEnd, &parameter.leastCount, &parameter.mostCount})
        *term = functions_[*term];
    }
  }

  void addMethod(const sema::MergedMethod& merged, const NameSet& called) {
    const sema::Routine& routine = model_.routines[merged.routine];
    const sema::Symbol& symbol = model_.symbols[routine.symbol];
    const FunctionId function = functions_[merged.routine];
    const StateId state = stateOf(merged.routine);
    const std::string doc(symbol.doc.empty() ? model_.symbols[model_.symbols.family(routine.symbol)].doc : symbol.doc);
    if (routine.kind == sema::RoutineKind::Command) {
      Command& command =
          (routine.command.isQuestion() ? class_.questions : class_.commands).emplace_back(routine.command);
      command.name = symbol.name;
      command.function = function;
      command.step = routine.step;
      command.state = state;
      command.doc = doc;
      lowerTerms(command);
      return;
    }
    Method method{std::string(merged.key), function, {}, merged.shown && state == kNone, doc, merged.hook};
    method.isView = routine.isView();
    if (method.shown) {
      const sema::Routine& marked = model_.routines[merged.marked];
      method.visibleWhen = functions_[marked.visibleWhen];
      method.remembered = marked.declaration->visibility.remembered;
      method.unlisted = marked.declaration->visibility.unlisted;
    }
    for (const sema::RoutineId answer : merged.overrides)
      method.overrides.push_back({stateOf(answer), functions_[answer]});
    if (state == kNone || called.contains(merged.key)) class_.methods.push_back(method);
    if (routine.kind != sema::RoutineKind::Handler) return;
    method.name = symbol.name;
    class_.handlers.push_back({std::move(method), routine.step, state});
  }

  /// The field's name says whose it is, so that it outlasts an upgrade.
  void addSurvivingItems(Effect& effect, TypeId type) {
    effect.survivingItems = static_cast<FieldId>(model_.objects[kWorldClass].attributes.size() + worldFields_.size());
    Field& field = worldFields_.emplace_back();
    field.name = uniqueName(fmt::format("for({}.{})", object_.name, model_.program.members[effect.stat].name));
    field.type = type;
    field.visibility = Visibility::Hidden;
    field.span = effect.span;
  }

  void addRules(const sema::OwnMembers& own) {
    for (const sema::EnterOrExit& block : own.entersAndExits) {
      const StateId state = block.trigger == kNone ? stateOf(block.routine) : triggersByCondition_.at(block.trigger);
      (block.isExit ? class_.exits : class_.enters).push_back({functions_[block.routine], state});
    }
    for (const sema::EventListener& listener : own.listeners) {
      class_.listeners.push_back({listener.event, functions_[listener.routine], stateOf(listener.routine),
                                  listener.instead, listener.survives, functions_[listener.condition]});
    }
    for (const uint32_t index : own.effects) {
      const sema::DeclaredEffect& declared = model_.effects[index];
      Effect& effect = class_.effects.emplace_back(declared.effect);
      for (FunctionId* term : {&effect.amount, &effect.condition, &effect.key, &effect.items})
        *term = functions_[*term];
      effect.state = stateNamed(declared.home.state);
      if (effect.survives) effect.wording = withoutLayout(model_.source(effect.span));
      if (declared.survivingItemsType != kNone) addSurvivingItems(effect, declared.survivingItemsType);
      if (declared.syntax->to) effect.toField = object_.attributeIndex.at(declared.syntax->to->text);
    }
  }

  const sema::Model& model_;
  const FunctionIds& functions_;
  const sema::ObjectInfo& object_;
  /// Those that the world must have besides its own.
  std::vector<Field>& worldFields_;
  Class class_;
  std::unordered_map<std::string_view, StateId> statesByName_;
  std::unordered_map<sema::RoutineId, StateId> triggersByCondition_;
  std::unordered_map<std::string, int> madeUpNames_;
};

/// Their names are ones that no attribute can have.
void addNumberFields(Program& program, Span span) {
  const auto add = [&](Class& type, const char* name) {
    Field& field = type.fields.emplace_back();
    field.name = name;
    field.type = kIntType;
    field.visibility = Visibility::Hidden;
    field.span = span;
  };
  for (Class& type : program.classes) {
    type.numberField = static_cast<FieldId>(type.fields.size());
    add(type, &type == &program.classes[kWorldClass] ? "#firstHiddenId" : "#number");
  }
  add(program.classes[kWorldClass], "#keyToNumbers");
}

}  // namespace

void lowerClasses(const sema::Model& model, const FunctionIds& functions, Program& program) {
  NameSet called;
  for (const MemberRef& member : model.program.members) called.insert(member.name);
  std::vector<Field> worldFields;
  std::map<ObjectTypeId, uint32_t> masks;
  for (const sema::ObjectInfo& object : model.objects) {
    if (!object.isClass) continue;
    Class& lowered = program.classes.emplace_back(ClassLowerer(model, functions, object, worldFields).run(called));
    if (object.maskedAs == kNone) continue;
    const auto [mask, isNew] = masks.try_emplace(object.maskedAs, static_cast<uint32_t>(program.masks.size()));
    if (isNew)
      program.masks.push_back(
          ClassLowerer(model, functions, model.objects[object.maskedAs], worldFields).asMask(called));
    lowered.mask = mask->second;
  }
  std::ranges::move(worldFields, std::back_inserter(program.classes[kWorldClass].fields));
  if (model.hiddenId.valid()) addNumberFields(program, model.hiddenId);
}

}  // namespace pbml::lower
