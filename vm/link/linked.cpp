#include "vm/link/linked.hpp"

#include <algorithm>

#include "vm/value/fault.hpp"

namespace pbml::vm {

Linked::Linked(std::shared_ptr<const Program> compiled, ImageOptions chosen)
    : keptProgram(std::move(compiled)),
      program(*keptProgram),
      options(std::move(chosen)),
      layout(program),
      constants(program.constants.size()),
      routines(program.functions.size()) {
  for (FunctionId id = 0; id < routines.size(); ++id) {
    routines[id].id = id;
    routines[id].source = &program.functions[id];
  }
}

Linked::~Linked() { std::for_each(immortals.begin(), immortals.end(), freeCell); }

Slot Linked::zeroValue(TypeId type) const {
  if (program.types[type].kind != TypeKind::Struct) return 0;
  const Struct& declaration = program.structs[program.types[type].declaration];
  if (constants[declaration.zero] == 0) {
    throw Fault(Code::Limit, "the defaults of `" + declaration.name + "` are needed before they can be computed");
  }
  return constants[declaration.zero];
}

Dispatch Linked::dispatchOf(ClassId type, const Method& method) const {
  Dispatch dispatch{&routines[method.function], {}};
  for (const Override& answer : method.overrides) {
    const FieldId field = program.classes[type].states[answer.state].field;
    dispatch.overrides.emplace_back(layout[type].column(field), &routines[answer.function]);
  }
  return dispatch;
}

std::string Linked::columnName(ColumnId column) const {
  const ColumnInfo& info = layout.columns()[column];
  const Class& owner = program.classes[info.owner];
  return owner.name + "." + owner.fields[info.field].name;
}

}  // namespace pbml::vm
