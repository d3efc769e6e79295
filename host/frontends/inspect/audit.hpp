#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/frontends/inspect/race_watcher.hpp"

namespace pbml::host {

/// Fills an empty session and plays what is to be audited: the set-up, or one turn from a snapshot.
using Scene = std::function<void(Session&)>;

/// Finds the pairs of places whose order changes a result.
///
/// Actors of one wave can meet only through immediate writes, so those are watched. A scene that has any such meeting
/// is played in several orders of actors, and a meeting counts if the results differ and it left a different trace.
class Auditor {
 public:
  /// The rules must be observable.
  Auditor(const Rules& rules, const vm::GameOptions& options) : rules_(rules), options_(options) {}

  /// Throws `vm::Fault` if the scene fails in canonical order.
  void examine(const Scene& scene);

  /// One for each pair of source lines, by place.
  std::vector<Race> findings() const;

 private:
  RunRecord play(const Scene& scene, uint64_t actorOrder) const;
  void keep(const Race& race);

  const Rules& rules_;
  vm::GameOptions options_;
  /// By the starts of the two lines, the earlier first.
  std::map<std::pair<Span, Span>, Race> findings_;
};

/// Both places with their source lines; ends with a line feed.
std::string findingAsText(const Race& race, const SourceSet& sources);

}  // namespace pbml::host
