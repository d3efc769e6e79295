#include "host/engine/rules/view_program.hpp"

#include <algorithm>

#include <numeric>
#include <set>
#include <utility>
#include "vm/world/viewpoint.hpp"

namespace pbml::host {

namespace {

/// Leaves what code can read and call.
Class withoutConduct(Class type) {
  Class bare;
  bare.name = std::move(type.name);
  bare.fields = std::move(type.fields);
  bare.states = std::move(type.states);
  bare.methods = std::move(type.methods);
  for (State& state : bare.states) state.condition = kNone;
  for (Method& view : type.views) *std::ranges::find(bare.methods, view.name, &Method::name) = std::move(view);
  return bare;
}

void keepResultInField(Program& program, ClassId type, ObjectTypeId receiver, Method& method) {
  Function getter = program.functions[method.function];
  Field& field = program.classes[type].fields.emplace_back();
  field.name = vm::fieldNameOfMethod(method.name);
  field.type = getter.result;
  getter.locals.resize(1);
  getter.localNames.resize(1);
  getter.code = {{Opcode::LoadLocal, 0, 0, getter.span},
                 {Opcode::LoadAttribute, static_cast<uint32_t>(program.members.size()), 0, getter.span},
                 {Opcode::ReturnValue, 0, 0, getter.span}};
  program.members.push_back({receiver, field.name, field.type, 0});
  method.function = static_cast<FunctionId>(program.functions.size());
  method.overrides.clear();
  program.functions.push_back(std::move(getter));
}

}  // namespace

Program viewProgramOf(const Program& program) {
  Program view = program;
  view.tests.clear();
  view.upgrades.clear();
  const size_t anyObject = view.objectTypes.size() - 1;
  for (Class& type : view.classes) type = withoutConduct(std::move(type));
  std::vector<ObjectTypeId> ownTypes(view.classes.size());
  std::iota(ownTypes.begin(), ownTypes.end(), 0);
  for (Mask& mask : std::exchange(view.masks, {})) {
    const auto id = static_cast<ClassId>(view.classes.size());
    for (const ObjectTypeId type : std::set(mask.types.begin(), mask.types.end()))
      view.objectTypes[type].classes.push_back(id);
    ownTypes.push_back(static_cast<ObjectTypeId>(view.objectTypes.size()));
    view.objectTypes.push_back({mask.shape.name, {id}});
    view.classes.push_back(withoutConduct(std::move(mask.shape)));
  }
  // The VM takes the last type to be that of all objects.
  view.objectTypes.push_back(view.objectTypes[anyObject]);
  for (ClassId type = 0; type < view.classes.size(); ++type) {
    for (Method& method : view.classes[type].methods) {
      if (method.shown) keepResultInField(view, type, ownTypes[type], method);
    }
  }
  return view;
}

}  // namespace pbml::host
