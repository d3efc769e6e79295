#include "vm/commit/journal.hpp"

#include <algorithm>

namespace pbml::vm {

void Journal::makeRoom(LaneId id) {
  Lane& lane = lanes[id];
  const size_t size = lane.entries().size();
  lane.storage.reserve(size + 1);
  if (lane.cursor == nullptr) lanesInUse.push_back(id);
  lane.cursor = lane.storage.begin() + size;
  lane.limit = lane.storage.begin() + lane.storage.capacity();
}

void Journal::write(LaneId id, Ref object, uint32_t site, Slot value, uint64_t actor, bool marksActors) {
  Lane& lane = lanes[id];
  if (lane.needsRoom()) makeRoom(id);
  lane.reachesOthers = true;
  *lane.cursor++ = {marksActors ? lane.markRow(rowOf(object), actor) : rowOf(object), site, value};
}

Slot Journal::hold(Slot cell) {
  if (cell != 0) cells_.push(cell);
  return retain(cell);
}

void Journal::mark(Mark& into) const {
  into.lanes.clear();
  for (const LaneId id : lanesInUse) into.lanes.push_back({lanes[id].entries().size(), lanes[id].latestActor});
  into.deepWrites = deepWrites.size();
  into.stateWrites = stateWrites.size();
  into.operands = operands.size();
  into.cells = cells_.size();
  into.destroyed = destroyed.size();
  into.emissions = emissions.size();
  into.requests = requests.size();
  into.output = output.size();
}

void Journal::truncate(const Mark& mark) {
  for (size_t i = 0; i < lanesInUse.size(); ++i) {
    Lane& lane = lanes[lanesInUse[i]];
    if (i < mark.lanes.size()) {
      lane.cursor = lane.storage.begin() + mark.lanes[i].size;
      lane.latestActor = mark.lanes[i].latestActor;
    } else {
      lane.cursor = lane.limit = nullptr;
      lane.latestActor = 0;
      lane.reachesOthers = false;
    }
  }
  lanesInUse.resize(mark.lanes.size());
  std::for_each(cells_.begin() + mark.cells, cells_.end(), frozen_ ? drop : release);
  cells_.truncate(mark.cells);
  deepWrites.truncate(mark.deepWrites);
  stateWrites.truncate(mark.stateWrites);
  operands.truncate(mark.operands);
  destroyed.truncate(mark.destroyed);
  emissions.truncate(mark.emissions);
  requests.truncate(mark.requests);
  output.truncate(mark.output);
}

void Journal::freezeCells() {
  if (!std::exchange(frozen_, true)) std::for_each(cells_.begin(), cells_.end(), freeze);
}

void Journal::clear() {
  truncate({});
  frozen_ = false;
  chunkOf = nullptr;
}

}  // namespace pbml::vm
