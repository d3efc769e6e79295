#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace pbml::snapshot {

/// What a snapshot holds that other rules have no place for, and what of that the host has agreed to drop.
class Losses {
 public:
  /// Each is a name as `note` gets it, or its last part for whatever ends so: `Ship.hull` or `hull`.
  explicit Losses(std::vector<std::string> dropped = {}) : dropped_(std::move(dropped)) {}

  /// `name` is as the old rules have it. The first cause given for it is kept.
  void note(const std::string& name, const std::string& cause) { causes_.try_emplace(name, cause); }

  /// Throws `DataLoss` unless everything noted is dropped.
  void requireAllDropped() const;
  /// Causes by name.
  const std::map<std::string, std::string>& all() const { return causes_; }
  /// The dropped names that nothing noted answers to.
  std::vector<std::string> needlessDrops() const;

 private:
  std::vector<std::string> dropped_;
  std::map<std::string, std::string> causes_;
};

/// The message lists each loss, and the flags that would accept them.
class DataLoss : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pbml::snapshot
