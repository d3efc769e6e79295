#include "host/engine/knowledge/object_shower.hpp"

#include <span>
#include "host/engine/knowledge/sight_bytes.hpp"

namespace pbml::host {

namespace {

ShownAttribute::Role roleOf(const Field& field) {
  if (field.kind == FieldKind::State) return ShownAttribute::Role::State;
  return field.kind == FieldKind::Device ? ShownAttribute::Role::Device : ShownAttribute::Role::Plain;
}

}  // namespace

// The order of the members is the mask's, since that of the class could give the class away.
const ObjectShower::Look& ObjectShower::lookOf(ClassId type, const Mask* mask) {
  const auto [entry, isNew] = looks_.try_emplace({type, mask});
  Look& look = entry->second;
  if (!isNew) return look;
  const Class& real = game_.program().classes[type];
  const Class& shown = mask == nullptr ? real : mask->shape;
  look.className = memory_.keep(shown.name);
  for (const Field& each : std::span(shown.fields).subspan(kOwnerField + 1)) {
    const FieldId id = real.findField(each.name);
    if (id == kNone || real.fields[id].visibility == Visibility::Hidden) continue;
    look.members.push_back(
        {memory_.keep(each.name), id, nullptr, roleOf(each), real.fields[id].remembered, real.fields[id].unlisted});
  }
  for (const Method& each : shown.methods) {
    const Method* method = each.shown ? real.findMethod(each.name) : nullptr;
    if (method != nullptr && method->shown)
      look.members.push_back(
          {memory_.keep(each.name), kNone, method, ShownAttribute::Role::Plain, method->remembered, method->unlisted});
  }
  return look;
}

std::optional<ShownValue> ObjectShower::valueNow(vm::Ref object, const Member& member) {
  const Program& program = game_.program();
  if (member.method == nullptr) {
    if (!game_.seesField(knower_.player, object, member.field)) return std::nullopt;
    const TypeId type = game_.world().declarationOf(object).fields[member.field].type;
    return vm::ValueView(program, type, game_.read(object, member.field)).visit(censor_);
  }
  if (!game_.seesMethod(knower_.player, object, *member.method)) return std::nullopt;
  const vm::Value result = game_.call(object, *member.method);
  return vm::ValueView(program, program.functions[member.method->function].result, result.slot()).visit(censor_);
}

bool ObjectShower::showRelation(vm::Ref object, FieldId field, Members members, const ShownObject* earlier,
                                std::optional<int64_t>& id) {
  const bool isRemembered = game_.world().declarationOf(object).fields[field].remembered;
  if ((members == Members::All || isRemembered) && game_.seesField(knower_.player, object, field)) {
    id = censor_.idIfKnown(game_.read(object, field));
    return false;
  }
  if (earlier == nullptr || !isRemembered) return true;
  id = field == kParentField ? earlier->parent : earlier->owner;
  return field == kParentField ? earlier->parentWithheld : earlier->ownerWithheld;
}

ShownObject ObjectShower::show(vm::Ref object, Members members) {
  const Mask* mask = game_.world().declarationOf(object).mask == kNone ? nullptr : game_.maskOf(knower_.player, object);
  const Look& look = lookOf(game_.world().classOf(object), mask);
  ShownObject shown{game_.world().numberOf(object), look.className};
  const Recollection* recollection = knower_.recollectionOf(shown.id);
  const std::optional<ShownObject> recalled =
      recollection == nullptr ? std::nullopt
                              : objectFromBytes(shown.id, memory_.keep(recollection->bytes), memory_, Detail::Whole);
  const ShownObject* earlier = recalled ? &*recalled : nullptr;
  shown.parentWithheld = showRelation(object, kParentField, members, earlier, shown.parent);
  shown.ownerWithheld = showRelation(object, kOwnerField, members, earlier, shown.owner);

  attributes_.clear();
  for (const Member& member : look.members) {
    if (members == Members::Remembered && !member.remembered) continue;
    if (const std::optional<ShownValue> value = valueNow(object, member)) {
      attributes_.push_back({member.name, *value, member.role, member.unlisted});
      if (members == Members::Remembered) attributes_.back().seenIn = game_.progress().turn;
    } else if (const ShownAttribute* old =
                   earlier != nullptr && member.remembered ? earlier->find(member.name) : nullptr) {
      attributes_.push_back(*old);
    } else {
      continue;
    }
    if (member.name == "name" && member.method == nullptr) shown.name = attributes_.back().value.text;
  }
  const std::span<ShownAttribute> kept = memory_.allocate<ShownAttribute>(attributes_.size());
  std::ranges::copy(attributes_, kept.begin());
  shown.attributes = kept;
  return shown;
}

}  // namespace pbml::host
