#include "vm/value/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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

class Comparer {
 public:
  explicit Comparer(const Program& program) : program_(program) {}

  int values(TypeId type, Slot left, Slot right, int depth) {
    if (left == right) return 0;
    switch (program_.types[type].kind) {
      case TypeKind::Float: return threeWay(asFloat(left), asFloat(right));
      case TypeKind::String: return threeWay(asText(left).compare(asText(right)), 0);
      case TypeKind::List:
      case TypeKind::Struct:
      case TypeKind::Map: return containers(type, left, right, depth + 1);
      default: return threeWay(left, right);
    }
  }

 private:
  int containers(TypeId type, Slot left, Slot right, int depth) {
    // A value that holds one part twice at each level is small, but has exponentially many paths.
    constexpr int kShallow = 3;
    checkValueDepth(depth);
    const bool remembers = depth > kShallow && left != 0 && asCell(left)->holdsCells;
    if (remembers && equal_.contains({left, right})) return 0;
    const int order = program_.types[type].kind == TypeKind::Map ? entries(program_.types[type], left, right, depth)
                                                                 : items(type, left, right, depth);
    if (remembers && order == 0) equal_.emplace(left, right);
    return order;
  }

  int items(TypeId type, Slot left, Slot right, int depth) {
    const std::span<const Slot> lefts = itemsOf(left);
    const std::span<const Slot> rights = itemsOf(right);
    for (uint32_t i = 0; i < std::min(lefts.size(), rights.size()); ++i) {
      if (const int order = values(program_.partType(type, i), lefts[i], rights[i], depth)) return order;
    }
    return threeWay(lefts.size(), rights.size());
  }

  int entries(const Type& type, Slot left, Slot right, int depth) {
    const Local orderedLeft = inKeyOrder(left);
    const Local orderedRight = inKeyOrder(right);
    const std::span<const MapEntry> lefts = entriesOf(*orderedLeft);
    const std::span<const MapEntry> rights = entriesOf(*orderedRight);
    for (size_t i = 0; i < std::min(lefts.size(), rights.size()); ++i) {
      if (const int order = values(type.key, lefts[i].key, rights[i].key, depth)) return order;
      if (const int order = values(type.element, lefts[i].value, rights[i].value, depth)) return order;
    }
    return threeWay(lefts.size(), rights.size());
  }

  const Program& program_;
  std::set<std::pair<Slot, Slot>> equal_;
};

}  // namespace

void checkValueDepth(int depth) {
  if (depth > kMaxValueDepth) throw Fault(Code::Limit, fmt::format("a value nests more than {} deep", kMaxValueDepth));
}

int compareValues(const Program& program, TypeId type, Slot left, Slot right) {
  return Comparer(program).values(type, left, right, 0);
}

bool equalValues(const Program& program, TypeId type, Slot left, Slot right) {
  if (program.types[type].onHeap() && sizeOf(left) != sizeOf(right)) return false;
  return compareValues(program, type, left, right) == 0;
}

}  // namespace pbml::vm
