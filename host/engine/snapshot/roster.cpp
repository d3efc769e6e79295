#include "host/engine/snapshot/roster.hpp"

#include <algorithm>
#include <unordered_map>

#include "host/engine/snapshot/errors.hpp"
#include "vm/value/slot.hpp"

namespace pbml::snapshot {
namespace {

int64_t readIdAtMost(Reader& reader, int64_t most) {
  const uint64_t number = reader.count();
  if (most < 0 || number > static_cast<uint64_t>(most)) throw BadState("an id is out of range");
  return static_cast<int64_t>(number);
}

Roster readRoster(Reader& reader, const StoredClass& stored, int64_t idLimit) {
  Roster roster;
  const uint64_t count = reader.count();
  if (count > vm::kRowLimit) throw BadState("it has too many objects of class " + stored.name);
  for (int64_t next = 0; roster.ids.size() < count; ++next) {
    next += readIdAtMost(reader, idLimit - next - 1);
    roster.ids.push_back(next);
  }
  for (const StoredMember& member : stored.members) {
    std::vector<int64_t>& column = roster.devices.emplace_back();
    if (member.role != Role::Device) continue;
    while (column.size() < count) column.push_back(readIdAtMost(reader, idLimit) - 1);
  }
  return roster;
}

}  // namespace

std::vector<Roster> readRosters(Reader& reader, const Schema& schema, int64_t idLimit) {
  std::vector<Roster> rosters;
  rosters.reserve(schema.classes.size());
  for (const StoredClass& stored : schema.classes) rosters.push_back(readRoster(reader, stored, idLimit));
  return rosters;
}

void includeDevices(std::vector<int64_t>& ids, const std::vector<Roster>& rosters) {
  if (ids.empty()) return;
  std::unordered_multimap<int64_t, int64_t> devicesByHolder;
  for (const Roster& roster : rosters) {
    for (const std::vector<int64_t>& column : roster.devices) {
      for (size_t row = 0; row < column.size(); ++row) {
        if (column[row] >= 0) devicesByHolder.emplace(roster.ids[row], column[row]);
      }
    }
  }
  for (size_t next = 0; next < ids.size(); ++next) {
    while (auto entry = devicesByHolder.extract(ids[next])) ids.push_back(entry.mapped());
  }
  std::ranges::sort(ids);
}

}  // namespace pbml::snapshot
