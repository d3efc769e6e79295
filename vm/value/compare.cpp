#include "vm/value/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vm/value/fault.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

namespace pbml::vm {
namespace {

template <typename T>
int threeWay(const T& left, const T& right) {
  return static_cast<int>(right < left) - static_cast<int>(left < right);
}

int compareItems(const Program& program, TypeId type, Slot left, Slot right, int depth) {
  const std::span<const Slot> lefts = itemsOf(left);
  const std::span<const Slot> rights = itemsOf(right);
  for (uint32_t i = 0; i < std::min(lefts.size(), rights.size()); ++i) {
    if (const int order = compareValues(program, program.partType(type, i), lefts[i], rights[i], depth)) return order;
  }
  return threeWay(lefts.size(), rights.size());
}

int compareEntries(const Program& program, const Type& type, Slot left, Slot right, int depth) {
  const Local orderedLeft = inKeyOrder(left);
  const Local orderedRight = inKeyOrder(right);
  const std::span<const Entry> lefts = entriesOf(*orderedLeft);
  const std::span<const Entry> rights = entriesOf(*orderedRight);
  for (size_t i = 0; i < std::min(lefts.size(), rights.size()); ++i) {
    if (const int order = compareValues(program, type.key, lefts[i].key, rights[i].key, depth)) return order;
    if (const int order = compareValues(program, type.element, lefts[i].value, rights[i].value, depth)) return order;
  }
  return threeWay(lefts.size(), rights.size());
}

}  // namespace

void checkValueDepth(int depth) {
  if (depth > kMaxValueDepth) throw Fault(Code::Limit, fmt::format("a value nests more than {} deep", kMaxValueDepth));
}

int compareValues(const Program& program, TypeId type, Slot left, Slot right, int depth) {
  if (left == right) return 0;
  checkValueDepth(depth);
  switch (program.types[type].kind) {
    case TypeKind::Float: return threeWay(asFloat(left), asFloat(right));
    case TypeKind::String: return threeWay(asText(left).compare(asText(right)), 0);
    case TypeKind::List:
    case TypeKind::Struct: return compareItems(program, type, left, right, depth + 1);
    case TypeKind::Map: return compareEntries(program, program.types[type], left, right, depth + 1);
    default: return threeWay(left, right);
  }
}

bool equalValues(const Program& program, TypeId type, Slot left, Slot right) {
  if (program.types[type].onHeap() && sizeOf(left) != sizeOf(right)) return false;
  return compareValues(program, type, left, right) == 0;
}

}  // namespace pbml::vm
