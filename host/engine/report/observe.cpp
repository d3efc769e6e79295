#include "host/engine/report/observe.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/engine/orders/words.hpp"
#include "vm/value/view.hpp"

namespace pbml::host {
namespace {

/// Copies a value without what it says of unseen objects: a reference to one is null, and a map has no such key.
class ValueCensor {
 public:
  using Kind = ShownValue::Kind;

  /// `seen` is in ascending order.
  ValueCensor(const vm::World& world, const std::vector<vm::Ref>& seen, ShownMemory& memory)
      : world_(world), seen_(seen), memory_(memory) {}

  std::optional<int64_t> idIfSeen(vm::Ref reference) const {
    if (reference == vm::kNull || !std::ranges::binary_search(seen_, reference)) return std::nullopt;
    return world_.idOf(reference);
  }

  static ShownValue integer(int64_t number) { return {.kind = Kind::Int, .integer = number}; }
  static ShownValue real(double number) { return {.kind = Kind::Float, .real = number}; }
  static ShownValue boolean(bool truth) { return {.kind = Kind::Boolean, .integer = truth ? 1 : 0}; }
  ShownValue enumValue(vm::EnumValue value) { return {.kind = Kind::Enum, .text = memory_.keep(value.name)}; }
  ShownValue string(std::string_view text) { return {.kind = Kind::String, .text = memory_.keep(text)}; }

  ShownValue object(vm::Ref reference) const {
    const std::optional<int64_t> id = idIfSeen(reference);
    return id ? ShownValue{.kind = Kind::Object, .integer = *id} : ShownValue{};
  }

  ShownValue list(vm::ListView items) {
    const std::span<ShownValue> shown = memory_.allocate<ShownValue>(items.size());
    for (size_t index = 0; index < items.size(); ++index) shown[index] = items[index].visit(*this);
    return {.kind = Kind::List, .items = shown};
  }

  ShownValue map(vm::MapView entries) {
    const std::span<ShownValue> shown = memory_.allocate<ShownValue>(2 * entries.size());
    size_t count = 0;
    entries.forEach([&](vm::ValueView key, vm::ValueView value) {
      const ShownValue shownKey = key.visit(*this);
      if (shownKey.kind == Kind::Null) return;
      shown[count++] = shownKey;
      shown[count++] = value.visit(*this);
    });
    return {.kind = Kind::Map, .items = shown.first(count)};
  }

  ShownValue record(vm::StructView fields) {
    const std::span<ShownValue> shown = memory_.allocate<ShownValue>(2 * fields.size());
    size_t count = 0;
    for (const vm::FieldView field : fields) {
      shown[count++] = string(field.name);
      shown[count++] = field.value.visit(*this);
    }
    return {.kind = Kind::Struct, .items = shown};
  }

 private:
  const vm::World& world_;
  const std::vector<vm::Ref>& seen_;
  ShownMemory& memory_;
};

/// Shows the objects of one class, which share its names.
class ClassShower {
 public:
  ClassShower(const Class& type, ShownMemory& memory) : type_(type), name_(memory.keep(type.name)) {
    for (const Field& field : type.fields) fieldNames_.push_back(memory.keep(field.name));
    for (const Method& method : type.methods) {
      if (method.shown) methods_.emplace_back(memory.keep(method.name), &method);
    }
  }

  ShownObject show(vm::Game& game, vm::Ref player, vm::Ref object, ValueCensor& censor, ShownMemory& memory) {
    ShownObject shown{game.world().idOf(object), name_};
    shown.parentWithheld = !game.seesField(player, object, kParentField);
    shown.ownerWithheld = !game.seesField(player, object, kOwnerField);
    if (!shown.parentWithheld) shown.parent = censor.idIfSeen(game.read(object, kParentField));
    if (!shown.ownerWithheld) shown.owner = censor.idIfSeen(game.read(object, kOwnerField));

    const Program& program = game.program();
    attributes_.clear();
    for (FieldId id = kOwnerField + 1; id < type_.fields.size(); ++id) {
      if (!game.seesField(player, object, id)) continue;
      const Field& field = type_.fields[id];
      const ShownValue value = vm::ValueView(program, field.type, game.read(object, id)).visit(censor);
      attributes_.push_back({fieldNames_[id], value, roleOf(field)});
      if (fieldNames_[id] == "name") shown.name = value.text;
    }
    for (const auto& [name, method] : methods_) {
      const vm::Value result = game.call(object, *method);
      const TypeId type = program.functions[method->function].result;
      attributes_.push_back({name, vm::ValueView(program, type, result.slot()).visit(censor)});
    }
    const std::span<ShownAttribute> kept = memory.allocate<ShownAttribute>(attributes_.size());
    std::ranges::copy(attributes_, kept.begin());
    shown.attributes = kept;
    return shown;
  }

 private:
  static ShownAttribute::Role roleOf(const Field& field) {
    if (field.kind == FieldKind::State) return ShownAttribute::Role::State;
    return field.kind == FieldKind::Device ? ShownAttribute::Role::Device : ShownAttribute::Role::Plain;
  }

  const Class& type_;
  std::string_view name_;
  std::vector<std::string_view> fieldNames_;
  std::vector<std::pair<std::string_view, const Method*>> methods_;
  std::vector<ShownAttribute> attributes_;
};

std::vector<vm::Ref> objectsSeenBy(vm::Game& game, vm::Ref player) {
  std::vector<vm::Ref> seen = game.objectsOfferedTo(player);
  for (ClassId type = 0; type < game.program().classes.size(); ++type) {
    for (const vm::Ref object : game.world().live(type)) {
      if (game.sees(player, object)) seen.push_back(object);
    }
  }
  std::ranges::sort(seen);
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
  return seen;
}

void markNamesakes(std::vector<ShownObject>& objects) {
  std::unordered_map<std::string, ShownObject*> firstCalled;
  for (ShownObject& object : objects) {
    if (object.name.empty()) continue;
    const auto first = firstCalled.try_emplace(keyOf(object.name), &object);
    if (!first.second) object.hasNamesake = first.first->second->hasNamesake = true;
  }
}

}  // namespace

Sight observe(vm::Game& game, vm::Ref player) {
  Sight sight;
  sight.turn = game.progress().turn;
  const std::vector<vm::Ref> seen = objectsSeenBy(game, player);
  ValueCensor censor(game.world(), seen, sight.memory);
  std::vector<std::optional<ClassShower>> showers(game.program().classes.size());
  sight.objects.reserve(seen.size());
  for (const vm::Ref object : seen) {
    std::optional<ClassShower>& shower = showers[game.world().classOf(object)];
    if (!shower) shower.emplace(game.world().declarationOf(object), sight.memory);
    sight.objects.push_back(shower->show(game, player, object, censor, sight.memory));
  }
  markNamesakes(sight.objects);
  return sight;
}

}  // namespace pbml::host
