#include "vm/choices/draw.hpp"

#include <algorithm>

namespace pbml::vm {

namespace {

int64_t drawBelow(RandomStream& lots, int64_t bound) {
  return static_cast<int64_t>(lots.below(static_cast<uint64_t>(bound)));
}

bool takeAny(Draft& draft, RandomStream& lots) {
  if (draft.choiceCount() == 0) return false;
  draft.take(drawBelow(lots, draft.choiceCount()));
  return true;
}

bool drawList(Draft& draft, RandomStream& lots) {
  // A range can have billions of values, and nobody wants a draw to take half of them.
  constexpr int64_t kMostSpareItems = 10'000;
  const Domain& domain = draft.domain();
  const int64_t most =
      domain.implied && domain.size() > 0 ? domain.mostCount : std::min(domain.mostCount, domain.size());
  if (most < domain.leastCount) return false;
  const int64_t length = domain.leastCount + drawBelow(lots, std::min(most - domain.leastCount, kMostSpareItems) + 1);
  while (draft.itemCount() < length) {
    if (!takeAny(draft, lots)) return false;
  }
  if (!draft.mayStop()) return false;
  draft.stop();
  return true;
}

}  // namespace

bool drawArguments(Draft& draft, RandomStream& lots) {
  while (!draft.complete()) {
    if (draft.parameter().fallback != kNone && draft.mayStop()) {
      draft.stop();
    } else if (!(draft.isAtList() ? drawList(draft, lots) : takeAny(draft, lots))) {
      return false;
    }
  }
  return true;
}

}  // namespace pbml::vm
