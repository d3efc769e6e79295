#include "vm/value/struct.hpp"

namespace pbml::vm {

Slot makeStruct(const Program& program, const Struct& declaration, std::span<const Slot> fields) {
  Cell* cell = allocateCell(CellKind::Struct, fields.size());
  cell->size = static_cast<uint32_t>(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const bool onHeap = program.types[declaration.fields[i].type].onHeap();
    cell->slots()[i] = onHeap ? retain(fields[i]) : fields[i];
    cellFlagsOf(cell)[i] = onHeap;
    cell->holdsCells = cell->holdsCells || onHeap;
  }
  return fromCell(cell);
}

}  // namespace pbml::vm
