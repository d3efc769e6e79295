#include <algorithm>

#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/graph.hpp"

namespace pbml::sema {
namespace {

void resolveDeviceValues(Model& model, DeclaredDevice& device) {
  const ObjectInfo& made = model.objects[device.type];
  std::unordered_map<std::string_view, Span> given;
  for (const ast::FieldValue& field : device.syntax->fields) {
    const Attribute* attribute = resolveInitialValue(model, made, field.name, given);
    if (attribute == nullptr) continue;
    if (made.fieldOf(*attribute) == kParentField) {
      model.report(Code::ReadOnly, field.name.span, "a device's parent is the object that declares it")
          .advise("leave it out");
    }
    const std::string name =
        fmt::format("{}.{}.{}", model.objects[device.home.type].name, device.syntax->name.text, attribute->name);
    device.values.emplace_back(made.fieldOf(*attribute),
                               model.addInitializer(name, field.name.span, device.home, attribute->type, field.value));
  }
}

ClassId deviceClass(const Model& model, const Attribute& attribute) {
  return attribute.device == kNone ? kNone : model.devices[attribute.device].type;
}

void reportEndlessDevices(Model& model, const Component& circle) {
  const ObjectInfo& first = model.objects[circle.vertices.front()];
  for (const Attribute& attribute : first.attributes) {
    if (!std::binary_search(circle.vertices.begin(), circle.vertices.end(), deviceClass(model, attribute))) continue;
    model
        .report(Code::Cycle, attribute.span, "by the device `{}`, making one `{}` would make another, for ever",
                attribute.name, first.name)
        .advise("declare it without `device`, and make it with `new` when it is needed");
    return;
  }
}

}  // namespace

void resolveDevices(Model& model) {
  for (DeclaredDevice& device : model.devices) {
    if (device.type != kNone) resolveDeviceValues(model, device);
  }
  Graph makes(model.objects.size());
  for (ClassId type = 0; model.objects[type].isClass; ++type) {
    for (const Attribute& attribute : model.objects[type].attributes) {
      if (const ClassId made = deviceClass(model, attribute); made != kNone) makes[type].push_back(made);
    }
  }
  for (const Component& component : components(makes)) {
    if (component.isCycle) reportEndlessDevices(model, component);
  }
}

}  // namespace pbml::sema
