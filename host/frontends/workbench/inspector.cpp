#include "host/frontends/workbench/inspector.hpp"

#include "core/text/typed_text.hpp"
#include "host/frontends/inspect/deed_text.hpp"

namespace pbml::workbench {

namespace {

bool isSeen(vm::Game& game, const Look& look, vm::Ref object) {
  return object != vm::kNull && (look.eyes == vm::kNull || game.sees(look.eyes, object));
}

void writeClass(JsonWriter& json, vm::Game& game, const Look& look, ClassId type) {
  constexpr size_t kMostListed = 200;
  const std::string search = keyOf(look.search);
  size_t count = 0;
  json.member("name", game.program().classes[type].name);
  json.key("objects").list(game.world().live(type), [&](vm::Ref object) {
    if (!isSeen(game, look, object)) return;
    if (!search.empty() && keyOf(game.world().describe(object)).find(search) == std::string::npos) return;
    if (++count > kMostListed) return;
    json.object([&] {
      json.member("id", game.world().idOf(object));
      json.member("label", game.world().describe(object));
    });
  });
  json.member("count", count);
}

void writeAttribute(JsonWriter& json, vm::Game& game, vm::Ref object, FieldId id) {
  const vm::World& world = game.world();
  const Field& field = world.declarationOf(object).fields[id];
  const vm::Slot value = game.read(object, id);
  const bool isObject = game.program().types[field.type].kind == TypeKind::Object && value != vm::kNull;
  json.member("name", field.name);
  json.member("value", isObject ? world.describe(value) : host::shortValueText(world, field.type, value));
  json.member("isStat", field.kind == FieldKind::Stat);
  json.member("isState", field.kind == FieldKind::State);
}

}  // namespace

void writeInspection(JsonWriter& json, vm::Game& game, const Look& look) {
  json.key("classes").list([&] {
    for (ClassId type = 0; type < game.program().classes.size(); ++type)
      json.object([&] { writeClass(json, game, look, type); });
  });
  const vm::Ref object = look.id ? game.world().find(*look.id) : vm::kNull;
  if (!isSeen(game, look, object)) return json.key("object").null();
  const Class& type = game.world().declarationOf(object);
  json.key("object").object([&] {
    json.member("label", game.world().describe(object));
    json.member("class", type.name);
    json.key("attributes").list([&] {
      for (FieldId id = 0; id < type.fields.size(); ++id) {
        const bool isUnused = (id == kParentField || id == kOwnerField) &&
                              (game.read(object, id) == vm::kNull || game.read(object, id) == object);
        if (host::isNamedInCode(type.fields[id]) && !isUnused &&
            (look.eyes == vm::kNull || game.seesField(look.eyes, object, id)))
          json.object([&] { writeAttribute(json, game, object, id); });
      }
    });
  });
}

}  // namespace pbml::workbench
