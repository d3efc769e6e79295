#pragma once

#include <optional>

#include "vm/commit/merge.hpp"
#include "vm/rules/expansions.hpp"
#include "vm/rules/lifetimes.hpp"
#include "vm/rules/replacements.hpp"
#include "vm/rules/states.hpp"
#include "vm/schedule/wave.hpp"

namespace pbml::vm {

struct SettlerLinks {
  GameState& state_;
  Wave& wave_;
  Profile* profile_;
};

/// Commits waves, and runs the exits, enters, replacements and events that follow, until the world is at rest.
class Settler : NotCopied<SettlerLinks> {
 public:
  Settler(GameState& state, Threads& threads, Votes& votes, Wave& wave, Profile* profile);

  /// Commits the wave that has just run. If that fails and it is `undoable`, only the merge has been undone.
  std::optional<CommitFailure> tryCommit(bool undoable);
  /// Tries the merge of the wave that has just run, and undoes it.
  std::optional<CommitFailure> tryMerge() { return merge_.tryAndUndo(wave_.journals()); }

  /// Goes on from a commit.
  void finishSettling();
  /// Both, for a wave without orders.
  void settle();

  /// As a wave of its own, and settles.
  void runBlock(const Routine& block, Ref object);
  /// Commits its writes, but drops the blocks and events that they would set off.
  void runUnnoticed(const Routine& block, Ref object);
  /// Lists each object's children, which is all that a game needs in which only views run.
  void findFamilies() { families_.rebuild(); }
  /// For a game that has been read in.
  void resume();
  /// Call once its effects have been restored too.
  void expandEffects() { expansions_.refresh(wave_.machine()); }

 private:
  void runAsWave(const Routine& block, Ref object);
  void commit();
  void applyMerged();
  void takeExits();
  void deliverEvents();
  Fault neverSettles(const Calls& latest) const;

  NotCopied<Merge> merge_;
  NotCopied<EventQueue> queue_;
  Listeners listeners_;
  NotCopied<Replacements> replacements_;
  Expansions expansions_;
  Scopes scopes_;
  Agenda agenda_;
  States states_;
  Families families_;
  Lifetimes lifetimes_;
  Calls calls_;
};

}  // namespace pbml::vm
