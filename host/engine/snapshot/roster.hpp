#pragma once

#include <vector>

#include "host/engine/snapshot/schema.hpp"

namespace pbml::snapshot {

/// The part of a snapshot that says which objects a class has, and which objects are their devices.
struct Roster {
  /// Ascending.
  std::vector<int64_t> ids;
  /// By member and then like `ids`; -1 for null. Empty for a member that is no device.
  std::vector<std::vector<int64_t>> devices;
};

/// One for each stored class.
std::vector<Roster> readRosters(Reader& reader, const Schema& schema, int64_t idLimit);

/// Adds to `ids` the devices of those objects, and theirs in turn, and sorts it.
void includeDevices(std::vector<int64_t>& ids, const std::vector<Roster>& rosters);

}  // namespace pbml::snapshot
