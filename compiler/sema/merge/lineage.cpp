#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/graph.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// Each class gets a copy of its behaviors' members, so that a small world could ask for very many.
constexpr size_t kMaxInheritedMembers = 1'000'000;

std::vector<Ancestor> directBehaviors(Model& model, ObjectInfo& object) {
  std::vector<Ancestor> behaviors;
  for (const ast::Decl* part : object.parts) {
    for (const ast::Name& name : part->as<ast::Class>()->implements) {
      const Symbol* symbol = resolveGlobal(model, {.standard = object.standard}, name,
                                           {"behavior", {SymbolKind::Behavior, SymbolKind::Class}});
      if (symbol != nullptr && symbol->kind == SymbolKind::Behavior) {
        behaviors.push_back({symbol->index, name.span});
        continue;
      }
      object.incomplete = true;
      if (symbol == nullptr) continue;
      model.report(Code::TypeMismatch, name.span, "`{}` is a class, and only a behavior can be implemented", name.text)
          .advise("move what they share into a `behavior`, and let both implement it");
    }
  }
  return behaviors;
}

void reportCircularBehaviors(Model& model, const Component& circle) {
  const ObjectInfo& first = model.objects[circle.vertices.front()];
  Remarks remarks =
      model.report(Code::Cycle, model.symbols[first.symbol].span, "the behavior `{}` implements itself", first.name);
  remarks.advise("remove one `implements` of the circle");
  if (circle.vertices.size() > 1) {
    const Symbol& other = model.symbols[model.objects[circle.vertices[1]].symbol];
    remarks.note(other.span, fmt::format("by way of `{}`", other.name));
  }
  for (const ObjectTypeId type : circle.vertices) model.objects[type].incomplete = true;
}

/// The lineages of `behaviors` are known, but for those in a circle with this type, which are still empty.
void joinLineages(Model& model, ObjectTypeId type, const std::vector<Ancestor>& behaviors) {
  ObjectInfo& object = model.objects[type];
  std::unordered_set<ObjectTypeId> seen;
  for (const Ancestor& direct : behaviors) {
    const ObjectInfo& behavior = model.objects[direct.type];
    if (direct.type == type) continue;
    object.incomplete = object.incomplete || behavior.incomplete;
    object.lost.insert(behavior.lost.begin(), behavior.lost.end());
    for (const Ancestor& inherited : behavior.lineage) {
      if (seen.insert(inherited.type).second) object.lineage.push_back({inherited.type, direct.span});
    }
  }
  const Span name = object.symbol == kNone ? Span{} : model.symbols[object.symbol].span;
  if (object.lineage.size() > kMaxNesting) {
    if (!object.incomplete)
      model.report(Code::Limit, name, "`{}` has more than {} behaviors", object.name, kMaxNesting);
    object.lineage.clear();
    object.incomplete = true;
  }
  object.lineage.push_back({type, name});
}

size_t memberCount(const OwnMembers& own) {
  return own.attributes.size() + own.methods.size() + own.entersAndExits.size() + own.listeners.size() +
         own.effects.size();
}

void limitInheritance(Model& model) {
  size_t inherited = 0;
  for (ObjectInfo& object : model.objects) {
    const bool wasWithinLimit = inherited <= kMaxInheritedMembers;
    const auto itself = object.lineage.end() - 1;
    for (auto each = object.lineage.begin(); each != itself; ++each)
      inherited += memberCount(model.objects[each->type].own);
    if (inherited <= kMaxInheritedMembers) continue;
    if (wasWithinLimit) {
      model
          .report(Code::Limit, itself->span, "with `{}`, classes and behaviors inherit more than {} members in all",
                  object.name, kMaxInheritedMembers)
          .advise("let fewer classes differ by their attributes' values, perhaps read with `table`");
    }
    object.lineage.erase(object.lineage.begin(), itself);
    object.incomplete = true;
  }
}

}  // namespace

void traceLineages(Model& model) {
  std::vector<std::vector<Ancestor>> behaviors;
  Graph graph;
  for (ObjectInfo& object : model.objects) {
    graph.emplace_back();
    for (const Ancestor& each : behaviors.emplace_back(directBehaviors(model, object)))
      graph.back().push_back(each.type);
  }
  for (const Component& component : components(graph)) {
    if (component.isCycle) reportCircularBehaviors(model, component);
    for (const ObjectTypeId type : component.vertices) joinLineages(model, type, behaviors[type]);
  }
  limitInheritance(model);
  for (ClassId type = 0; model.objects[type].isClass; ++type) {
    for (const Ancestor& each : model.objects[type].lineage)
      model.program.objectTypes[each.type].classes.push_back(type);
    model.program.objectTypes.back().classes.push_back(type);
  }
}

Remarks reportClash(Model& model, const ObjectInfo& object, std::string_view name, const Rival& one,
                    const Rival& other) {
  return model
      .report(Code::DuplicateName, other.from.span, "`{}` gets `{}` from both `{}` and `{}`", object.name, name,
              model.objects[one.from.type].name, model.objects[other.from.type].name)
      .note(one.span, "one is here")
      .note(other.span, "the other is here");
}

void addRival(const Model& model, std::vector<Rival>& rivals, const Rival& added) {
  std::erase_if(rivals, [&](const Rival& rival) { return implements(model, added.from.type, rival.from.type); });
  rivals.push_back(added);
}

}  // namespace pbml::sema
