#include "host/frontends/inspect/attribute_address.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/nearest_name.hpp"
#include "host/engine/orders/directory.hpp"
#include "host/engine/orders/words.hpp"

namespace pbml::host {
namespace {

vm::Ref objectCalled(const Session& session, std::string_view name) {
  const vm::World& world = session.game().world();
  if (hasKey(name, "world")) return world.layout().worldRef();
  if (const std::optional<int64_t> id = parseCount(name.substr(name.find('#') + 1))) {
    if (const vm::Ref object = world.find(*id); object != vm::kNull) return object;
  }
  const Vocabulary& vocabulary = session.rules().vocabulary();
  NameIndex names(session.game(), vocabulary);
  std::vector<vm::Ref> found;
  for (ClassId type = 0; type < world.program().classes.size(); ++type) {
    if (vocabulary.nameField(type) == kNone) continue;
    std::ranges::copy(names.find(type, keyOf(name)), std::back_inserter(found));
  }
  if (found.size() < 2) return found.empty() ? vm::kNull : found[0];
  throw BadAddress(fmt::format("{} objects are called {}, such as {} and {}; give an id instead", found.size(),
                               echo(name), world.describe(found[0]), world.describe(found[1])));
}

FieldId attributeCalled(const vm::World& world, vm::Ref object, std::string_view name) {
  const Class& type = world.declarationOf(object);
  if (const FieldId exact = type.findField(name); exact != kNone) return exact;
  NearestName nearest(name);
  for (FieldId field = 0; field < type.fields.size(); ++field) {
    if (hasKey(type.fields[field].name, keyOf(name))) return field;
    nearest.consider(type.fields[field].name);
  }
  if (type.findMethod(name) != nullptr) {
    throw BadAddress(
        fmt::format("{} is a method, which nothing writes to; ask about an attribute that it reads", echo(name)));
  }
  throw BadAddress(
      fmt::format("{} has no attribute {}{}", world.describe(object), echo(name), suggestion(nearest.best())));
}

AttributeAddress followPath(const vm::World& world, vm::Ref object, std::string_view path) {
  const size_t dot = path.find('.');
  const FieldId id = attributeCalled(world, object, path.substr(0, dot));
  const Field& field = world.declarationOf(object).fields[id];
  // The writes to a part are among those to the whole.
  if (dot == std::string_view::npos || world.program().types[field.type].kind != TypeKind::Object) {
    return {world.idOf(object), field.name};
  }
  const vm::Ref next = world.stored(object, id);
  if (next == vm::kNull) throw BadAddress(fmt::format("`{}` of {} is null", field.name, world.describe(object)));
  return followPath(world, next, path.substr(dot + 1));
}

}  // namespace

std::optional<AttributeAddress> findAttribute(const Session& session, std::string_view text) {
  if (text.find('.') == std::string_view::npos) throw BadAddress("write an object and an attribute, such as Argo.hull");
  // A name may have dots in it, so the longest that fits wins.
  for (size_t dot = text.rfind('.'); dot != 0 && dot != std::string_view::npos; dot = text.rfind('.', dot - 1)) {
    std::string_view name = text.substr(0, dot);
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    const vm::Ref object = objectCalled(session, name);
    const std::string_view path = text.substr(dot + 1);
    if (object != vm::kNull) return followPath(session.game().world(), object, path.substr(0, path.find('[')));
  }
  return std::nullopt;
}

}  // namespace pbml::host
