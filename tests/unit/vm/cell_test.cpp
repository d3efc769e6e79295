#include "vm/value/cell.hpp"

#include <gtest/gtest.h>

#include "vm/value/fault.hpp"
#include "vm/value/list.hpp"
#include "vm/value/memory.hpp"
#include "vm/value/string.hpp"

namespace pbml::vm {
namespace {

TEST(Cell, AValueWithOneHolderChangesInPlace) {
  Local list(makeEmptyList(4, false));
  const Slot before = *list;
  pushItem(*list, 7, false);
  EXPECT_EQ(*list, before);
}

TEST(Cell, AFrozenValueIsCopiedBeforeALocalChange) {
  const Value frozen = Value::cell(makeString("old"));
  Local text(retain(frozen.slot()));
  appendText(*text, " and new");
  EXPECT_EQ(asText(frozen.slot()), "old");
  EXPECT_EQ(asText(*text), "old and new");
}

TEST(Cell, RunningCodeDoesNotCountAFrozenValue) {
  const Value frozen = Value::cell(makeString("shared"));
  const uint32_t holders = asCell(frozen.slot())->holders;
  retain(frozen.slot());
  EXPECT_EQ(asCell(frozen.slot())->holders, holders);
}

TEST(Cell, APartOutlivesTheFrozenValueThatItWasTakenFrom) {
  Value part;
  {
    Local list;
    pushItem(*list, *Local(makeString("part")), true);
    const Value whole = Value::cell(list.take());
    part = Value::cell(itemsOf(whole.slot())[0]);
    EXPECT_EQ(asCell(part.slot())->holders, Cell::kFrozen + 2);
  }
  EXPECT_EQ(asCell(part.slot())->holders, Cell::kFrozen + 1);
  EXPECT_EQ(asText(part.slot()), "part");
}

TEST(Cell, AMillionNestedValuesAreFrozenAndFreedWithoutRecursion) {
  const Value innermost = Value::cell(makeString("core"));
  Local nest(innermost.slot());
  for (int depth = 0; depth < 1'000'000; ++depth) nest = Local(makeList(std::array{*nest}, true));
  const Slot frozen = freeze(nest.take());
  EXPECT_EQ(asCell(innermost.slot())->holders, Cell::kFrozen + 2);
  drop(frozen);
  EXPECT_EQ(asCell(innermost.slot())->holders, Cell::kFrozen + 1);
}

TEST(Memory, RefusesWhatIsPastTheLimitAndStaysUsable) {
  memory::setLimit(size_t{8} << 20U);
  memory::Account account;
  const memory::AccountScope scope(&account);
  EXPECT_THROW(makeEmptyList(size_t{2} << 20U, false), Fault);
  EXPECT_NO_THROW(Local(makeEmptyList(size_t{1} << 18U, false)));
  memory::setLimit(memory::kDefaultLimit);
}

}  // namespace
}  // namespace pbml::vm
