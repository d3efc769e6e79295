#include "host/engine/knowledge/view_world.hpp"

#include <algorithm>
#include <unordered_map>

#include <span>
#include "vm/value/string.hpp"
#include "vm/world/compound_values.hpp"

namespace pbml::host {

namespace {

/// Puts the objects of a sight into an empty world.
class WorldBuilder {
 public:
  WorldBuilder(vm::Game& game, const Sight& sight)
      : image_(game.image()), program_(game.program()), world_(game.worldToRestore()), sight_(sight) {
    viewpoint_.tables.resize(program_.classes.size());
  }

  vm::Viewpoint build() {
    std::unordered_map<std::string_view, ClassId> classes;
    for (ClassId type = 0; type < program_.classes.size(); ++type) classes.emplace(program_.classes[type].name, type);
    // Code can always name the world, whether the player sees it or not.
    const ShownObject unseenWorld{kWorldId, program_.classes[kWorldClass].name};
    const vm::Ref world = sight_.find(kWorldId) == nullptr ? world_.restoreObject(kWorldClass, kWorldId) : vm::kNull;
    for (const ShownObject& shown : sight_.objects) {
      const auto type = classes.find(shown.className);
      const bool isAsSeen = type != classes.end() && (type->second == kWorldClass) == (shown.id == kWorldId);
      if (!isAsSeen) throw vm::Fault(Code::UnknownName, "a player remembers an object of a class that the rules lack");
      objects_.push_back(world_.restoreObject(type->second, shown.id));
    }
    if (world != vm::kNull) fill(world, unseenWorld, false);
    for (size_t index = 0; index < objects_.size(); ++index)
      fill(objects_[index], sight_.objects[index], !sight_.objects[index].seenIn);
    return std::move(viewpoint_);
  }

  /// Null if the player does not know it.
  vm::Ref objectNumbered(std::optional<int64_t> id) const {
    const ShownObject* shown = id ? sight_.find(*id) : nullptr;
    return shown == nullptr ? vm::kNull : objects_[static_cast<size_t>(shown - sight_.objects.data())];
  }

 private:
  void fill(vm::Ref object, const ShownObject& shown, bool inSight) {
    const std::vector<Field>& fields = world_.declarationOf(object).fields;
    vm::Viewpoint::Table& table = viewpoint_.tables[world_.classOf(object)];
    const int64_t seenIn = shown.seenIn.value_or(sight_.turn);
    table.inSight.push_back(inSight);
    table.seenIn.push_back(seenIn);
    table.fieldsSeenIn.resize(table.fieldsSeenIn.size() + fields.size(), vm::Viewpoint::kUnknown);
    const std::span<int64_t> turns = std::span(table.fieldsSeenIn).last(fields.size());
    for (FieldId field = 0; field < fields.size(); ++field)
      world_.restoreField(object, field, image_.zeroValue(fields[field].type));

    for (const auto& [field, id] : {std::pair(kParentField, shown.parent), std::pair(kOwnerField, shown.owner)}) {
      if (fits(objectNumbered(id), fields[field].type)) world_.restoreField(object, field, objectNumbered(id));
      // A report does not tell a null from one that is withheld, but the rules say which can be.
      if (id || (fields[field].visibility == Visibility::Public && (inSight || fields[field].remembered)))
        turns[field] = seenIn;
    }
    for (const ShownAttribute& attribute : shown.attributes) {
      const FieldId field = fieldOf(world_.classOf(object), attribute.name);
      if (field == kNone) continue;
      world_.restoreField(object, field, valueOf(attribute.value, fields[field].type).slot());
      turns[field] = attribute.seenIn.value_or(sight_.turn);
    }
  }

  FieldId fieldOf(ClassId type, std::string_view name) {
    fields_.resize(program_.classes.size());
    const auto [known, isNew] = fields_[type].try_emplace(name, kNone);
    if (isNew) known->second = program_.classes[type].findField(name);
    if (isNew && known->second == kNone)
      known->second = program_.classes[type].findField(vm::fieldNameOfMethod(std::string(name)));
    return known->second;
  }

  /// An object whose class is kept from the player may not seem to be what a reference says that it is.
  bool fits(vm::Ref object, TypeId type) const {
    return object != vm::kNull && program_.isA(world_.classOf(object), program_.types[type].declaration);
  }

  vm::Value valueOf(const ShownValue& shown, TypeId id) const {
    const Type& type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Float: return vm::Value::plain(vm::fromFloat(shown.real));
      case TypeKind::String: return vm::Value::cell(vm::makeString(shown.text));
      case TypeKind::Enum: {
        const std::vector<std::string>& values = program_.enums[type.declaration].values;
        return vm::Value::plain((std::ranges::find(values, shown.text) - values.begin()) % std::ssize(values));
      }
      case TypeKind::Object: {
        const vm::Ref object = shown.kind == ShownValue::Kind::Object ? objectNumbered(shown.integer) : vm::kNull;
        return vm::Value::plain(fits(object, id) ? object : vm::kNull);
      }
      case TypeKind::List: {
        std::vector<vm::Value> items;
        for (const ShownValue& item : shown.items) items.push_back(valueOf(item, type.element));
        return vm::listOf(program_, id, items);
      }
      case TypeKind::Map: return mapOf(shown, id);
      case TypeKind::Struct: return structOf(shown, id);
      default: return vm::Value::plain(shown.integer);
    }
  }

  vm::Value mapOf(const ShownValue& shown, TypeId id) const {
    const Type& type = program_.types[id];
    std::vector<vm::ValuePair> entries;
    for (size_t index = 0; index + 1 < shown.items.size(); index += 2) {
      vm::Value key = valueOf(shown.items[index], type.key);
      if (program_.types[type.key].kind == TypeKind::Object && key.slot() == vm::kNull) continue;
      entries.emplace_back(std::move(key), valueOf(shown.items[index + 1], type.element));
    }
    return vm::mapOf(program_, id, entries);
  }

  vm::Value structOf(const ShownValue& shown, TypeId id) const {
    const std::vector<StructField>& declared = program_.structs[program_.types[id].declaration].fields;
    std::vector<vm::Value> fields = vm::defaultFieldsOf(image_, id);
    for (size_t index = 0; index + 1 < shown.items.size(); index += 2) {
      const auto field = std::ranges::find(declared, shown.items[index].text, &StructField::name);
      if (field != declared.end())
        fields[static_cast<size_t>(field - declared.begin())] = valueOf(shown.items[index + 1], field->type);
    }
    return vm::structOf(program_, id, fields);
  }

  const vm::Image& image_;
  const Program& program_;
  vm::World& world_;
  const Sight& sight_;
  /// Like the sight's.
  std::vector<vm::Ref> objects_;
  /// By class and name.
  std::vector<std::unordered_map<std::string_view, FieldId>> fields_;
  vm::Viewpoint viewpoint_;
};

}  // namespace

ViewWorld::ViewWorld(const Rules& rules, const vm::Game& real, vm::Ref player, const Sight& sight)
    : game_(rules.viewImage(), real.optionsForFork()) {
  const auto charged = game_.chargeMemory();
  WorldBuilder builder(game_, sight);
  vm::Viewpoint viewpoint = builder.build();
  const auto known = [&](vm::Ref object) {
    return object == vm::kNull ? vm::kNull : builder.objectNumbered(real.world().numberOf(object));
  };
  viewpoint.viewer = viewer_ = known(player);
  if (const vm::Question* question = real.questionFor(player)) viewpoint.question = question->command->name;

  const vm::Progress& now = real.progress();
  vm::Progress progress;
  std::tie(progress.turn, progress.step, progress.round, progress.wave) =
      std::tie(now.turn, now.step, now.round, now.wave);
  progress.activePlayer = known(now.activePlayer);
  progress.priorityHolder = known(now.priorityHolder);
  std::ranges::transform(now.removed, std::back_inserter(progress.removed), known);
  std::erase(progress.removed, vm::kNull);
  std::ranges::sort(progress.removed);
  if (now.missedTurns.contains(player)) progress.missedTurns[viewer_] = now.missedTurns.at(player);
  game_.restoreViewpoint(std::move(progress), std::move(viewpoint));
}

vm::Value ViewWorld::call(std::string_view method, std::span<const vm::Value> arguments, uint64_t ordinal) {
  const Method* found = program().classes[kPlayerClass].findMethod(method);
  PBML_ASSERT(found != nullptr, "A view is a method of `Player`.");
  return game_.call(viewer_, *found, arguments, ordinal);
}

vm::Value copyAcross(vm::ValueView value, const std::function<vm::Ref(vm::Ref)>& translate) {
  std::vector<vm::Value> parts;
  std::vector<vm::ValuePair> entries;
  switch (value.kind()) {
    case TypeKind::Object: return vm::Value::plain(value.slot() == vm::kNull ? vm::kNull : translate(value.slot()));
    case TypeKind::String: return vm::Value::cell(vm::makeString(value.asString()));
    case TypeKind::List:
      for (const vm::ValueView item : value.asList()) parts.push_back(copyAcross(item, translate));
      return vm::listOf(value.program(), value.typeId(), parts);
    case TypeKind::Struct:
      for (const vm::FieldView field : value.asStruct()) parts.push_back(copyAcross(field.value, translate));
      return vm::structOf(value.program(), value.typeId(), parts);
    case TypeKind::Map:
      value.asMap().forEach([&](vm::ValueView key, vm::ValueView item) {
        vm::Value copy = copyAcross(key, translate);
        if (key.kind() != TypeKind::Object || copy.slot() != vm::kNull)
          entries.emplace_back(std::move(copy), copyAcross(item, translate));
      });
      return vm::mapOf(value.program(), value.typeId(), entries);
    default: return vm::Value::plain(value.slot());
  }
}

}  // namespace pbml::host
