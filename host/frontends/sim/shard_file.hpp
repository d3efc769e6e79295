#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "host/frontends/sim/results.hpp"

namespace pbml::sim {

/// A shard that is damaged, or shards that do not make one whole run. The message names the files.
class BadShards : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ShardFile {
  /// For messages; it is not saved.
  std::string path;
  /// Of the program that played it.
  std::string release;
  Plan plan;
  /// See `Results`.
  std::vector<std::string> commands;
  std::vector<Part> parts;
  Shard shard;
  std::vector<Tally> blocks;
};

std::string encodeShard(const ShardFile& file);
/// These two throw `BadShards`.
ShardFile decodeShard(std::string path, std::string_view bytes);
Results mergeShards(std::vector<ShardFile> files);

}  // namespace pbml::sim
