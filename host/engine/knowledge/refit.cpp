#include "host/engine/knowledge/refit.hpp"

#include <algorithm>
#include <span>

namespace pbml::host {

namespace {

/// The declaration that has this name, or else had it; or null.
template <typename Declaration>
const Declaration* heirOf(const std::vector<Declaration>& declarations, std::string_view name) {
  auto found = std::ranges::find(declarations, name, &Declaration::name);
  if (found == declarations.end() && !name.empty())
    found = std::ranges::find(declarations, name, &Declaration::formerName);
  return found == declarations.end() ? nullptr : &*found;
}

class Refitter {
 public:
  Refitter(const Program& program, ShownMemory& memory) : program_(program), memory_(memory) {}

  bool refitObject(ShownObject& object) {
    const Class* type = heirOf(program_.classes, object.className);
    for (const Mask& mask : program_.masks) {
      if (mask.shape.name == object.className) type = &mask.shape;
    }
    if (type == nullptr || !type->hasRemembered()) return false;
    object.className = type->name;
    if (!type->fields[kParentField].remembered)
      std::tie(object.parent, object.parentWithheld) = std::pair(std::nullopt, true);
    if (!type->fields[kOwnerField].remembered)
      std::tie(object.owner, object.ownerWithheld) = std::pair(std::nullopt, true);
    std::vector<ShownAttribute> kept;
    for (ShownAttribute attribute : object.attributes) {
      if (refitAttribute(attribute, *type)) kept.push_back(attribute);
    }
    object.attributes = keep(kept);
    const ShownAttribute* name = object.find("name");
    object.name = name == nullptr ? "" : name->value.text;
    return true;
  }

 private:
  using Kind = ShownValue::Kind;

  template <typename Item>
  std::span<const Item> keep(const std::vector<Item>& items) {
    const std::span<Item> kept = memory_.allocate<Item>(items.size());
    std::ranges::copy(items, kept.begin());
    return kept;
  }

  bool refitAttribute(ShownAttribute& attribute, const Class& type) {
    if (const Method* method = type.findMethod(attribute.name)) {
      attribute.unlisted = method->unlisted;
      return method->remembered && refitValue(attribute.value, program_.functions[method->function].result);
    }
    const Field* field = heirOf(type.fields, attribute.name);
    if (field == nullptr || !field->remembered) return false;
    attribute.name = field->name;
    attribute.unlisted = field->unlisted;
    return refitValue(attribute.value, field->type);
  }

  bool refitValue(ShownValue& value, TypeId id) {
    const Type& type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Void: return false;
      case TypeKind::Int: return value.kind == Kind::Int;
      case TypeKind::Float:
        if (value.kind == Kind::Int) value = {.kind = Kind::Float, .real = static_cast<double>(value.integer)};
        return value.kind == Kind::Float;
      case TypeKind::Boolean: return value.kind == Kind::Boolean;
      case TypeKind::String: return value.kind == Kind::String;
      case TypeKind::Object: return value.kind == Kind::Object || value.kind == Kind::Null;
      case TypeKind::Enum: return value.kind == Kind::Enum && refitEnum(value, program_.enums[type.declaration]);
      case TypeKind::List: return value.kind == Kind::List && refitList(value, type);
      case TypeKind::Map: return value.kind == Kind::Map && refitPairs(value, type);
      case TypeKind::Struct: return value.kind == Kind::Struct && refitPairs(value, type);
    }
    return false;
  }

  static bool refitEnum(ShownValue& value, const Enum& declared) {
    if (std::ranges::find(declared.values, value.text) != declared.values.end()) return true;
    const auto former = std::ranges::find(declared.formerNames, value.text);
    if (former == declared.formerNames.end()) return false;
    value.text = declared.values[static_cast<size_t>(former - declared.formerNames.begin())];
    return true;
  }

  bool refitList(ShownValue& list, const Type& type) {
    std::vector<ShownValue> kept;
    for (ShownValue item : list.items) {
      if (refitValue(item, type.element)) kept.push_back(item);
    }
    list.items = keep(kept);
    return true;
  }

  bool refitPairs(ShownValue& whole, const Type& type) {
    std::vector<ShownValue> kept;
    for (size_t index = 0; index < whole.items.size(); index += 2) {
      ShownValue key = whole.items[index];
      ShownValue value = whole.items[index + 1];
      const StructField* field =
          type.kind == TypeKind::Struct ? heirOf(program_.structs[type.declaration].fields, key.text) : nullptr;
      if (field != nullptr) key.text = field->name;
      const bool fits = type.kind == TypeKind::Map ? refitValue(key, type.key) && refitValue(value, type.element)
                                                   : field != nullptr && refitValue(value, field->type);
      if (fits) kept.insert(kept.end(), {key, value});
    }
    whole.items = keep(kept);
    return true;
  }

  const Program& program_;
  ShownMemory& memory_;
};

}  // namespace

bool refit(ShownObject& object, const Program& program, ShownMemory& memory) {
  return Refitter(program, memory).refitObject(object);
}

}  // namespace pbml::host
