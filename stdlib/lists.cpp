#include <fmt/format.h>

#include <algorithm>

#include <span>
#include "stdlib/functions.hpp"
#include "vm/value/compare.hpp"
#include "vm/world/text.hpp"

namespace pbml::stdlib {
namespace {

Local copyOfList(const NativeCall& call) { return Local(vm::makeList(itemsOf(call[0]), itemsAreCells(call))); }

}  // namespace

std::span<Slot> someItems(Slot list, std::string_view function) {
  if (sizeOf(list) == 0)
    throw Fault(Code::IndexRange, fmt::format("`{}` needs an item, but the list is empty", function));
  return itemsOf(list);
}

void checkSlice(int64_t start, int64_t end, size_t size, std::string_view of) {
  if (start >= 0 && start <= end && end <= static_cast<int64_t>(size)) return;
  throw Fault(Code::IndexRange, fmt::format("cannot slice from {} to {}: the {} has size {}", start, end, of, size));
}

Slot listFilled(const NativeCall& call) {
  if (call[0] < 0) throw Fault(Code::IndexRange, fmt::format("a list cannot have {} items", call[0]));
  const Program& program = call.program();
  const bool holdsCells = program.types[program.types[call.resultType].element].onHeap();
  const Slot list = vm::makeEmptyList(static_cast<size_t>(call[0]), holdsCells);
  vm::asCell(list)->size = static_cast<uint32_t>(call[0]);
  const std::span<Slot> items = itemsOf(list);
  std::fill(items.begin(), items.end(), call[1]);
  if (holdsCells) std::for_each(items.begin(), items.end(), vm::retain);
  return list;
}

Slot listSize(const NativeCall& call) { return sizeOf(call[0]); }
Slot listIsEmpty(const NativeCall& call) { return static_cast<Slot>(sizeOf(call[0]) == 0); }
Slot listContains(const NativeCall& call) { return static_cast<Slot>(listIndexOf(call) >= 0); }

Slot listIndexOf(const NativeCall& call) {
  const std::span<const Slot> items = itemsOf(call[0]);
  const TypeId type = itemType(call);
  const auto equal = [&](Slot item) { return vm::equalValues(call.program(), type, item, call[1]); };
  const bool byBits = type != kFloatType && !itemsAreCells(call);
  const auto found =
      byBits ? std::find(items.begin(), items.end(), call[1]) : std::find_if(items.begin(), items.end(), equal);
  return found == items.end() ? -1 : found - items.begin();
}

Slot listFirst(const NativeCall& call) { return giveItem(call, someItems(call[0], "first").front()); }
Slot listLast(const NativeCall& call) { return giveItem(call, someItems(call[0], "last").back()); }

Slot listSlice(const NativeCall& call) {
  checkSlice(call[1], call[2], sizeOf(call[0]), "list");
  return vm::makeList(itemsOf(call[0]).subspan(static_cast<size_t>(call[1]), static_cast<size_t>(call[2] - call[1])),
                      itemsAreCells(call));
}

Slot listReversed(const NativeCall& call) {
  Local list = copyOfList(call);
  std::reverse(itemsOf(*list).begin(), itemsOf(*list).end());
  return list.take();
}

Slot listSorted(const NativeCall& call) {
  Local list = copyOfList(call);
  const std::span<Slot> items = itemsOf(*list);
  vm::withOrdering(call.program(), itemType(call),
                   [&](auto less) { std::stable_sort(items.begin(), items.end(), less); });
  return list.take();
}

Slot listCompact(const NativeCall& call) {
  if (call.program().types[itemType(call)].kind != TypeKind::Object) return vm::retain(call[0]);
  Local list;
  for (const Ref item : itemsOf(call[0])) {
    if (item != vm::kNull) vm::pushItem(*list, item, false);
  }
  return list.take();
}

Slot listJoin(const NativeCall& call) {
  Local text;
  std::string_view separator;
  for (const Slot item : itemsOf(call[0])) {
    vm::appendText(*text, std::exchange(separator, asText(call[1])));
    vm::appendValue(*text, call.machine.world, itemType(call), item);
  }
  return text.take();
}

Slot listPush(const NativeCall& call) {
  vm::pushItem(*call.target, call[0], itemsAreCells(call));
  return 0;
}

Slot listPop(const NativeCall& call) {
  someItems(*call.target, "pop");
  vm::Cell* list = vm::unshare(*call.target);
  return list->slots()[--list->size];
}

Slot listInsert(const NativeCall& call) {
  if (static_cast<uint64_t>(call[0]) > sizeOf(*call.target)) {
    throw Fault(Code::IndexRange,
                fmt::format("cannot insert at {}: the list has size {}", call[0], sizeOf(*call.target)));
  }
  vm::pushItem(*call.target, call[1], itemsAreCells(call));
  const std::span<Slot> items = itemsOf(*call.target);
  std::rotate(items.begin() + call[0], items.end() - 1, items.end());
  return 0;
}

Slot listRemoveAt(const NativeCall& call) {
  if (static_cast<uint64_t>(call[0]) >= sizeOf(*call.target)) vm::throwIndexRange(call[0], sizeOf(*call.target));
  vm::unshare(*call.target);
  const std::span<Slot> items = itemsOf(*call.target);
  std::rotate(items.begin() + call[0], items.begin() + call[0] + 1, items.end());
  return listPop(call);
}

Slot listClear(const NativeCall& call) {
  vm::release(std::exchange(*call.target, 0));
  return 0;
}

}  // namespace pbml::stdlib
