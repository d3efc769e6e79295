#include <string>
#include <utility>
#include <variant>

#include <fmt/format.h>
#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

Visibility visibilityOf(const ast::VisibilityMark& mark) {
  if (mark.condition != nullptr) return Visibility::PublicWhen;
  if (mark.kind == ast::Visibility::Unmarked) return Visibility::Owner;
  return mark.kind == ast::Visibility::Public ? Visibility::Public : Visibility::Hidden;
}

void mark(Attribute& attribute, const ast::VisibilityMark& marks, RoutineId visibleWhen) {
  attribute.visibility = visibilityOf(marks);
  attribute.visibleWhen = visibleWhen;
  attribute.remembered = marks.remembered;
  attribute.unlisted = marks.unlisted;
}

bool mayBeStat(const Model& model, TypeId id) {
  const Type type = typeInfo(model, id);
  if (type.kind == TypeKind::Map) return type.element == kIntType || type.element == kBooleanType;
  return type.kind != TypeKind::Float && type.kind != TypeKind::List && type.kind != TypeKind::Struct;
}

/// Declares the members of a class body or of one state. Whether their names clash is for merging to say.
class MemberDeclarer {
 public:
  /// `prefix` begins the names of routines: `Guard.Chasing`.
  MemberDeclarer(Model& model, const Home& home, std::string prefix)
      : model_(model), home_(home), object_(model.objects[home.type]), prefix_(std::move(prefix)) {}

  void declareAll(const ast::DeclList& members) {
    for (const ast::Decl* decl : members) {
      std::visit([&](const auto& member) { this->declare(*decl, member); }, decl->node);
    }
  }

 private:
  /// What the parser does not let into a class.
  template <typename Other>
  void declare(const ast::Decl& /*decl*/, const Other& /*member*/) {}

  void declare(const ast::Decl& /*decl*/, const ast::BrokenDeclaration& broken) {
    for (const ast::Name& name : broken.declared) object_.lost.insert(name.text);
  }

  void declare(const ast::Decl& decl, const ast::Attributes& attributes) {
    TypeId type = attributes.type == nullptr ? kIntType : resolveType(model_, home_, *attributes.type);
    if (attributes.isStat && !mayBeStat(model_, type)) {
      model_
          .report(Code::TypeMismatch, attributes.type->span,
                  "a stat is an int, a boolean, an enum, a string, a reference, or a map to ints or booleans")
          .advise("count in smaller units, such as percent, or declare it without `stat`");
      type = kErrorType;
    }
    const RoutineId visibleWhen = addViewerCondition(attributes.visibility);
    for (const ast::Variable& variable : attributes.variables) {
      const FieldKind kind = attributes.isStat ? FieldKind::Stat : FieldKind::Plain;
      Attribute& added = addAttribute(decl, variable.name, variable.was, kind, type);
      mark(added, attributes.visibility, visibleWhen);
      if (variable.value == nullptr) continue;
      added.initial = model_.addInitializer(nameOf(added.name), added.span, home_, type, variable.value);
    }
  }

  void declare(const ast::Decl& /*decl*/, const ast::Reveal& reveal) {
    const ast::Name& name = reveal.name;
    if (name.text == "id") return hideIds(reveal);
    if (name.text != "owner" && name.text != "parent" && name.text != "class") {
      object_.lost.insert(name.text);
      model_.report(Code::Syntax, name.span, "`{}` needs a type: only `owner` and `parent` do without", name.text)
          .advise("write it before the name, as in `int {}`", name.text);
      return;
    }
    const FieldId field = name.text == "class" ? kNone : name.text == "owner" ? kOwnerField : kParentField;
    if (reveal.visibility.unlisted || (field == kNone && reveal.visibility.remembered)) {
      model_
          .report(Code::Misplaced, reveal.visibility.span, "`{}` cannot be `{}`", name.text,
                  reveal.visibility.unlisted ? "unlisted" : "remembered")
          .advise("remove the word");
    }
    for (const Reveal& earlier : object_.own.reveals) {
      if (earlier.field != field) continue;
      model_.report.duplicate(name, earlier.span).advise("join the two conditions with `||`");
      return;
    }
    if (field != kNone) model_.symbols.mention(model_.objects.back().own.attributes[field].symbol, name.span);
    object_.own.reveals.push_back({field, visibilityOf(reveal.visibility), addViewerCondition(reveal.visibility),
                                   name.span, reveal.visibility.remembered});
  }

  void hideIds(const ast::Reveal& reveal) {
    if (home_.type == kWorldClass && reveal.visibility.kind == ast::Visibility::Hidden) {
      model_.hiddenId = reveal.name.span;
      return;
    }
    model_.report(Code::Misplaced, reveal.name.span, "ids are hidden for all objects or for none")
        .advise("write `hidden id;` in `class World`");
  }

  /// The behavior that a device of a behavior must implement, or `kNone` if its type is no behavior.
  ObjectTypeId behaviorOfDevice(const ast::Device& device) {
    const SymbolId symbol = object_.isClass ? kNone : model_.findGlobal(home_, device.type.text);
    if (symbol == kNone || model_.symbols[symbol].kind != SymbolKind::Behavior) return kNone;
    model_.symbols.use(symbol, device.type.span);
    if (!device.fields.empty()) {
      model_
          .report(Code::Misplaced, device.fields.front().name.span,
                  "each class supplies `{}`, and gives its first values", device.name.text)
          .advise("move them to where a class says `device CLASS {};`", device.name.text);
    }
    return model_.symbols[symbol].index;
  }

  void declare(const ast::Decl& decl, const ast::Device& device) {
    const ObjectTypeId behavior = behaviorOfDevice(device);
    const ObjectTypeId type = behavior != kNone ? behavior : resolveNewClass(model_, home_, device.type);
    Attribute& added = addAttribute(decl, device.name, device.was, FieldKind::Device,
                                    type == kNone ? kErrorType : model_.objects[type].type);
    mark(added, device.visibility, addViewerCondition(device.visibility));
    if (behavior != kNone) return;
    added.device = static_cast<uint32_t>(model_.devices.size());
    model_.devices.push_back({&device, home_, type});
  }

  void declare(const ast::Decl& decl, const ast::State& state) {
    Attribute& added = addAttribute(decl, state.name, state.was, FieldKind::State, kBooleanType);
    mark(added, state.visibility, addViewerCondition(state.visibility));
    added.outer = home_.state;
    added.isInitial = state.initial;
    added.condition = addCondition(fmt::format("{}.when", state.name.text), state.condition, {});
    added.isDerived = state.condition != nullptr;
    Home inside = home_;
    inside.state = state.name.text;
    MemberDeclarer(model_, inside, nameOf(state.name.text)).declareAll(state.members);
  }

  void declare(const ast::Decl& decl, const ast::Function& function) {
    const Symbol symbol = addFunction(model_, home_, nameOf(function.name.text), decl);
    model_.routines[symbol.index].symbol = model_.symbols.add(symbol);
    object_.own.methods.push_back(symbol.index);
    model_.routines[symbol.index].visibleWhen = addViewerCondition(function.visibility);
    checkMethodMark(function);
  }

  void declare(const ast::Decl& /*decl*/, const ast::Hook& hook) {
    object_.own.entersAndExits.push_back(
        {addBlock(hook.isExit ? "exit" : "enter", hook.keyword, hook.body), hook.isExit});
  }

  void declare(const ast::Decl& /*decl*/, const ast::When& when) {
    const RoutineId condition = addCondition("when", when.condition, {});
    object_.own.attributes.push_back({.name = {},
                                      .span = when.keyword,
                                      .declaredIn = home_.type,
                                      .type = kBooleanType,
                                      .kind = FieldKind::Trigger,
                                      .visibility = Visibility::Hidden,
                                      .outer = home_.state,
                                      .condition = condition,
                                      .isDerived = true});
    object_.own.entersAndExits.push_back({addBlock("when", when.keyword, when.body), false, condition});
  }

  void declare(const ast::Decl& /*decl*/, const ast::Listener& listener) {
    const std::string name = fmt::format("on {}", listener.event.text);
    const std::vector<RoutineParameter> parameters = resolveParameters(model_, home_, listener.parameters);
    const RoutineId guard = addCondition(name + " when", listener.condition, parameters);
    const RoutineId routine = model_.addRoutine({.kind = RoutineKind::Listener,
                                                 .name = nameOf(name),
                                                 .span = listener.event.span,
                                                 .home = home_,
                                                 .parameters = parameters,
                                                 .body = &listener.body,
                                                 .guard = listener.instead ? kNone : guard});
    const Symbol* event = resolveGlobal(model_, home_, listener.event, {"event", {SymbolKind::Event}});
    if (event == nullptr) return;
    object_.own.listeners.push_back(
        {event->index, routine, listener.instead, listener.survives, listener.instead ? guard : kNone});
  }

  void declare(const ast::Decl& decl, const ast::Effect& effect) {
    object_.own.effects.push_back(static_cast<uint32_t>(model_.effects.size()));
    model_.effects.push_back({&effect, home_, {}});
    model_.effects.back().effect.span = decl.span;
  }

  void checkMethodMark(const ast::Function& function) {
    const ast::VisibilityMark& mark = function.visibility;
    if (mark.kind != ast::Visibility::Public) return;
    if (function.isView) {
      model_.report(Code::Misplaced, mark.span, "a view is made from a report, so no report can show it")
          .fix({"remove `public`", "", mark.span});
    } else if (function.result == nullptr || !function.parameters.empty()) {
      model_
          .report(Code::Misplaced, mark.span, "`public` shows a value to players, and `{}` {}", function.name.text,
                  function.result == nullptr ? "gives none" : "needs arguments")
          .fix({"remove `public`: all code can call any method", "", mark.span});
    }
  }

  std::string nameOf(std::string_view member) const { return fmt::format("{}.{}", prefix_, member); }

  Attribute& addAttribute(const ast::Decl& decl, const ast::Name& name, const std::optional<ast::Name>& was,
                          FieldKind kind, TypeId type) {
    const SymbolId symbol = model_.symbols.add({kind == FieldKind::State ? SymbolKind::State : SymbolKind::Attribute,
                                                name.text, name.span, decl.doc, type, static_cast<uint32_t>(kind)});
    return object_.own.attributes.emplace_back(
        Attribute{name.text, name.span, symbol, home_.type, type, kind, was ? was->text : "", decl.doc});
  }

  RoutineId addCondition(std::string_view name, const ast::Expr* condition, std::vector<RoutineParameter> parameters) {
    if (condition == nullptr) return kNone;
    return model_.addRoutine({.kind = RoutineKind::Condition,
                              .name = nameOf(name),
                              .span = condition->span,
                              .home = home_,
                              .parameters = std::move(parameters),
                              .result = kBooleanType,
                              .value = condition});
  }

  RoutineId addViewerCondition(const ast::VisibilityMark& mark) {
    return addCondition("public when", mark.condition, {{{"viewer", {}}, kPlayerType}});
  }

  RoutineId addBlock(std::string_view name, Span keyword, const ast::Body& body) {
    return model_.addRoutine(
        {.kind = RoutineKind::Block, .name = nameOf(name), .span = keyword, .home = home_, .body = &body});
  }

  Model& model_;
  Home home_;
  ObjectInfo& object_;
  std::string prefix_;
};

}  // namespace

void declareMembers(Model& model) {
  for (ObjectTypeId id = 0; id < model.objects.size(); ++id) {
    ObjectInfo& object = model.objects[id];
    object.incomplete = model.mayBeGlobal({}, object.name);
    MemberDeclarer declarer(model, {.standard = object.standard, .type = id}, std::string(object.name));
    for (const ast::Decl* part : object.parts) declarer.declareAll(part->as<ast::Class>()->members);
  }
}

}  // namespace pbml::sema
