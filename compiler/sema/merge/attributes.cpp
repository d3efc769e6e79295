#include <string>

#include <fmt/format.h>
#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

class AttributeMerger {
 public:
  AttributeMerger(Model& model, ObjectTypeId type) : model_(model), type_(type), object_(model.objects[type]) {}

  void run() {
    for (const Attribute& builtin : model_.objects.back().own.attributes) append(builtin);
    if (type_ == model_.anyObject()) return;
    if (type_ == kPlayerClass) append(object_.own.attributes.front());
    for (const Ancestor& ancestor : object_.lineage) mergeFrom(ancestor);
    if (!object_.isClass) return;
    for (FieldId field = 0; field < rivals_.size(); ++field) requireSettled(field);
    for (const Attribute& attribute : object_.attributes) {
      markDerivedInBehaviors(attribute);
      requireSupplied(attribute);
    }
  }

 private:
  void mergeFrom(const Ancestor& ancestor) {
    const OwnMembers& own = model_.objects[ancestor.type].own;
    for (const Attribute& attribute : own.attributes) {
      const Rival rival{attribute.span, ancestor};
      if (const FieldId field = merge(attribute, rival); field != kNone) addRival(model_, rivals_[field], rival);
    }
    for (const Reveal& reveal : own.reveals) {
      if (reveal.field == kNone) {
        mask(reveal, ancestor);
        continue;
      }
      Attribute& revealed = object_.attributes[reveal.field];
      revealed.remembered = reveal.remembered;
      revealed.visibility = reveal.visibility;
      revealed.visibleWhen = reveal.visibleWhen;
      revealed.span = reveal.span;
    }
  }

  void mask(const Reveal& reveal, const Ancestor& ancestor) {
    if (type_ == kWorldClass || type_ == kPlayerClass) {
      model_
          .report(Code::Misplaced, ancestor.type == type_ ? reveal.span : ancestor.span,
                  "everyone knows that this is `{}`", object_.name)
          .advise("only the world's own classes can be kept from players");
    }
    if (!object_.isClass) return;
    const ObjectTypeId shown = ancestor.type == type_ ? model_.anyObject() : ancestor.type;
    object_.maskedAs = reveal.visibility == Visibility::Public ? kNone : shown;
    object_.classShownWhen = reveal.visibleWhen;
  }

  static bool isLeftToClasses(const Attribute& attribute) {
    return attribute.kind == FieldKind::Device && attribute.device == kNone;
  }

  void requireSupplied(const Attribute& attribute) {
    if (!isLeftToClasses(attribute) || object_.mayHave(attribute.name)) return;
    model_
        .report(Code::MissingMethod, object_.lineage.back().span, "`{}` must supply the device `{}`", object_.name,
                attribute.name)
        .note(attribute.span, "it is asked for here")
        .advise("write `device CLASS {};`, with a class that implements `{}`", attribute.name,
                typeName(model_, attribute.type));
  }

  /// Whether `added` is a device that may stand where `wanted` only names a behavior.
  bool supplies(const Attribute& offer, const Attribute& wanted) const {
    return isLeftToClasses(wanted) && offer.kind == FieldKind::Device && offer.type != kErrorType &&
           implements(model_, typeInfo(model_, offer.type).declaration, typeInfo(model_, wanted.type).declaration);
  }

  void warnIfShared(const Attribute& merged, const Attribute& added, const Rival& rival) {
    const auto isOf = [&](ObjectTypeId one, ObjectTypeId other) { return implements(model_, one, other); };
    if (!object_.isClass || added.declaredIn == type_ || isOf(added.declaredIn, merged.declaredIn) ||
        isOf(merged.declaredIn, added.declaredIn))
      return;
    model_
        .report(Code::SharedState, rival.from.span, "`{}` and `{}` each bring a state `{}`, and `{}` has one for both",
                model_.objects[merged.declaredIn].name, model_.objects[added.declaredIn].name, added.name, object_.name)
        .note(merged.span, "one is here")
        .note(added.span, "the other is here")
        .advise("rename one, or declare it in a behavior that both implement");
  }

  FieldId append(const Attribute& attribute) {
    const auto field = static_cast<FieldId>(object_.attributes.size());
    object_.attributes.push_back(attribute);
    rivals_.emplace_back();
    if (attribute.kind != FieldKind::Trigger) object_.attributeIndex.emplace(attribute.name, field);
    return field;
  }

  /// Gives the field that the declaration competes for, or `kNone`.
  FieldId merge(const Attribute& added, const Rival& rival) {
    if (added.name == "id" || added.name == "parent" || added.name == "owner") {
      model_.report(Code::DuplicateName, added.span, "every object already has `{}`", added.name)
          .advise("remove this one, or give it another name");
      return kNone;
    }
    const auto known = object_.attributeIndex.find(added.name);
    if (known == object_.attributeIndex.end()) {
      if (added.kind == FieldKind::State) requireSettable(added, added);
      const FieldId field = append(added);
      return isLeftToClasses(added) ? kNone : field;
    }
    Attribute& merged = object_.attributes[known->second];
    if (merged.symbol == added.symbol) return known->second;
    if (merged.kind == FieldKind::State && added.kind == FieldKind::State) {
      warnIfShared(merged, added, rival);
      mergeState(merged, added);
      return kNone;
    }
    if (added.declaredIn != type_ && !isLeftToClasses(merged) && supplies(merged, added)) return kNone;
    if (!requireAlike(merged, added, rival)) return kNone;
    model_.symbols.unite(merged.symbol, added.symbol);
    // The `name` of players is there before their behaviors, and yet replaces theirs.
    if (merged.declaredIn == type_) return kNone;
    restate(merged, added);
    return isLeftToClasses(added) ? kNone : known->second;
  }

  bool requireAlike(const Attribute& merged, const Attribute& added, const Rival& rival) {
    if (merged.declaredIn == added.declaredIn || merged.kind == FieldKind::State || added.kind == FieldKind::State) {
      model_.report.duplicate({added.name, added.span}, merged.span).advise("remove this one, or give it another name");
      return false;
    }
    const bool sameType = merged.type == added.type || merged.type == kErrorType || added.type == kErrorType;
    const bool sameKind =
        merged.kind == added.kind || (merged.kind == FieldKind::Stat && added.kind == FieldKind::Plain);
    if ((sameType && sameKind) || supplies(added, merged)) return true;
    if (implements(model_, added.declaredIn, merged.declaredIn)) {
      model_
          .report(Code::TypeMismatch, added.span, "`{}` is `{}` here, but `{}` in `{}`", added.name, spelling(added),
                  spelling(merged), model_.objects[merged.declaredIn].name)
          .note(merged.span, "the other is here")
          .advise("declare both alike, or give one another name");
    } else {
      reportClash(model_, object_, added.name, {merged.span, {merged.declaredIn, {}}}, rival)
          .advise("one is `{}` and the other `{}`: rename one", spelling(merged), spelling(added));
    }
    return false;
  }

  static void restate(Attribute& merged, const Attribute& added) {
    merged.span = added.span;
    merged.symbol = added.symbol;
    merged.declaredIn = added.declaredIn;
    merged.initial = added.initial;
    merged.device = added.device;
    if (merged.kind == FieldKind::Device) merged.type = added.type;
    takeMarks(merged, added);
  }

  void mergeState(Attribute& merged, const Attribute& added) {
    model_.symbols.unite(merged.symbol, added.symbol);
    if (merged.outer != added.outer) {
      model_
          .report(Code::DuplicateName, added.span, "there is already a state `{}`, {}", added.name,
                  merged.outer.empty() ? "outside any other" : fmt::format("inside `{}`", merged.outer))
          .note(merged.span, "the first is here")
          .advise("nest this one in the same way to add to it, or give it another name");
      return;
    }
    if (merged.condition != kNone && added.condition != kNone) {
      model_.report(Code::DuplicateName, added.span, "the state `{}` already has a condition", added.name)
          .note(model_.routines[merged.condition].span, "the first is here")
          .advise("give `when` in one part only");
    } else if (added.condition != kNone) {
      merged.condition = added.condition;
      merged.isDerived = true;
    }
    merged.isInitial = merged.isInitial || added.isInitial;
    takeMarks(merged, added);
    if (added.isInitial || added.isDerived) requireSettable(merged, added);
  }

  void requireSettable(const Attribute& state, const Attribute& part) {
    if (!state.isInitial || !state.isDerived) return;
    model_
        .report(Code::ReadOnly, part.span, "the state `{}` follows its condition, so it cannot be `initial`", part.name)
        .advise("remove `initial`");
  }

  /// What a declaration leaves unsaid stays as it was.
  static void takeMarks(Attribute& merged, const Attribute& added) {
    if (!added.doc.empty()) merged.doc = added.doc;
    if (!added.formerName.empty()) merged.formerName = added.formerName;
    if (added.visibility == Visibility::Owner) return;
    merged.visibility = added.visibility;
    merged.visibleWhen = added.visibleWhen;
    merged.remembered = added.remembered;
    merged.unlisted = added.unlisted;
  }

  std::string spelling(const Attribute& attribute) const {
    std::string type = typeName(model_, attribute.type);
    if (attribute.kind == FieldKind::Plain) return type;
    return (attribute.kind == FieldKind::Stat ? "stat " : "device ") + type;
  }

  void requireSettled(FieldId field) {
    const std::vector<Rival>& rivals = rivals_[field];
    const Attribute& attribute = object_.attributes[field];
    if (rivals.size() < 2 || object_.mayHave(attribute.name)) return;
    reportClash(model_, object_, attribute.name, rivals[0], rivals[1])
        .advise("if they are one thing, restate it in `{}`: `{} {};`", object_.name, spelling(attribute),
                attribute.name);
  }

  /// A behavior's code runs in all its classes, so it cannot set a state that one of them derives.
  void markDerivedInBehaviors(const Attribute& attribute) {
    if (!attribute.isDerived) return;
    for (const Ancestor& ancestor : object_.lineage) {
      ObjectInfo& behavior = model_.objects[ancestor.type];
      const auto known = behavior.attributeIndex.find(attribute.name);
      if (known != behavior.attributeIndex.end()) behavior.attributes[known->second].isDerived = true;
    }
  }

  Model& model_;
  ObjectTypeId type_;
  ObjectInfo& object_;
  /// Indexed by `FieldId`.
  std::vector<std::vector<Rival>> rivals_;
};

}  // namespace

void mergeAttributes(Model& model, ObjectTypeId type) { AttributeMerger(model, type).run(); }

}  // namespace pbml::sema
