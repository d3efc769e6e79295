#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>

#include "vm/commit/number_merge.hpp"
#include "vm/threads.hpp"
#include "vm/world/membership.hpp"
#include "vm/world/row_marks.hpp"

namespace pbml::vm {
namespace {

using testing::ElementsAre;

TEST(Membership, ListsEachMemberOnceById) {
  Membership members;
  for (const Ref object : {5, 9, 2, 9, 7}) members.join(object);
  members.noteDeparture();
  const std::span<const Ref> listed = members.list([](Ref object) { return object != 7; });
  EXPECT_THAT(std::vector(listed.begin(), listed.end()), ElementsAre(2, 5, 9));
}

TEST(RowMarks, IsEmptyAfterEveryResetThoughItsStampsWrap) {
  RowMarks marks;
  marks.reset(2);
  marks.insert(0);
  for (int reset = 0; reset < 600; ++reset) {
    marks.reset(2);
    ASSERT_FALSE(marks.contains(0));
    ASSERT_TRUE(marks.insert(1));
    ASSERT_FALSE(marks.insert(1));
  }
}

TEST(NumberMerge, OnlyTheTotalMustFit) {
  NumberMerge number(INT64_MAX, false);
  number.take(WriteKind::IncBy, 10);
  EXPECT_EQ(number.result(), std::nullopt);
  number.take(WriteKind::DecBy, 11);
  EXPECT_EQ(number.result(), INT64_MAX - 1);
}

TEST(NumberMerge, TheCeilingComesAfterTheFloor) {
  NumberMerge number(5, false);
  number.take(WriteKind::DecTo, 7);
  number.take(WriteKind::IncTo, 9);
  EXPECT_EQ(number.result(), 7);
}

TEST(Threads, RunsEachTaskOnceAndNeverTwoAsOneThread) {
  Threads threads(4);
  std::vector<int> runs(1000);
  std::array<std::atomic<int>, 4> busy{};
  std::atomic<int> clashes = 0;
  threads.forEach(runs.size(), [&](size_t task, size_t thread) {
    clashes += busy.at(thread)++;
    ++runs[task];
    --busy.at(thread);
  });
  EXPECT_THAT(runs, testing::Each(1));
  EXPECT_EQ(clashes, 0);
}

TEST(Threads, PassesOnAnException) {
  Threads threads(2);
  const auto fail = [](size_t /*task*/, size_t /*thread*/) { throw std::runtime_error("failed"); };
  EXPECT_THROW(threads.forEach(8, fail), std::runtime_error);
}

}  // namespace
}  // namespace pbml::vm
