#pragma once

#include <optional>

#include "vm/commit/merge.hpp"
#include "vm/rules/lifetimes.hpp"
#include "vm/rules/states.hpp"
#include "vm/schedule/wave.hpp"

namespace pbml::vm {

struct SettlerLinks {
  GameState& state_;
  Wave& wave_;
  Profile* profile_;
};

/// Commits waves, and runs the exits, enters and events that follow, until the world is at rest.
class Settler : NotCopied<SettlerLinks> {
 public:
  Settler(GameState& state, Threads& threads, Votes& votes, Wave& wave, Profile* profile);

  /// Commits the wave that has just run. If that fails and it is `undoable`, only the merge has been undone.
  std::optional<CommitFailure> tryCommit(bool undoable);
  /// Tries the merge of the wave that has just run, and undoes it.
  bool commitWouldFail() { return merge_.wouldFail(wave_.journals()); }

  /// Goes on from a commit.
  void finishSettling();
  /// Both, for a wave without orders.
  void settle();

  /// For a game that has been read in.
  void resume();

 private:
  void commit();
  void applyMerged();
  Fault neverSettles(const Calls& latest) const;

  NotCopied<Merge> merge_;
  Events events_;
  Scopes scopes_;
  Agenda agenda_;
  States states_;
  Families families_;
  Lifetimes lifetimes_;
  Calls calls_;
};

}  // namespace pbml::vm
