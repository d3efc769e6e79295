#pragma once

#include <functional>
#include <optional>

#include "core/json/writer.hpp"
#include "host/frontends/inspect/attribute_address.hpp"
#include "host/storage/history.hpp"

namespace pbml::workbench {

/// The end of an entry, or the moment just after one of its commits, which count from 1.
struct Instant {
  storage::Entry entry;
  std::optional<int64_t> commit = {};
};

/// Shows any instant of a stored game, by playing its entry again under observation.
class TimeMachine {
 public:
  TimeMachine(const storage::Database& database, host::RulesOptions rules, const vm::GameOptions& options);

  /// Writes a list of the entry's waves in which anything happened.
  void writeWaves(JsonWriter& json, const storage::Entry& entry);
  void visit(const Instant& instant, const std::function<void(host::Session&)>& read);
  /// The story of the attribute from the start of the entry.
  std::string why(const Instant& instant, const host::AttributeAddress& address);

 private:
  /// `Watcher` is an observer with a method `watch`. `begin` and `read` are given the session.
  template <typename Watcher, typename Begin, typename Read>
  void replay(const Instant& instant, Watcher& watcher, const Begin& begin, const Read& read);

  vm::Observer* observer_ = nullptr;
  storage::History history_;
};

}  // namespace pbml::workbench
