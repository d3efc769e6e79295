#include "host/engine/knowledge/shown.hpp"

#include "core/debug/assert.hpp"

namespace pbml::host {

const ShownAttribute* ShownObject::find(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &ShownAttribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

const ShownObject* Sight::find(int64_t id) const {
  const auto found = std::ranges::lower_bound(objects, id, {}, &ShownObject::id);
  return found != objects.end() && found->id == id ? &*found : nullptr;
}

const ShownObject& Sight::at(int64_t id) const {
  const ShownObject* object = find(id);
  PBML_ASSERT(object != nullptr, "A shown object refers only to shown objects.");
  return *object;
}

}  // namespace pbml::host
