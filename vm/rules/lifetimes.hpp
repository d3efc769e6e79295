#pragma once

#include "vm/interp/machine.hpp"
#include "vm/rules/agenda.hpp"
#include "vm/rules/families.hpp"
#include "vm/rules/holder_index.hpp"
#include "vm/rules/scopes.hpp"
#include "vm/world/scrubber.hpp"

namespace pbml::vm {

struct LifetimesLinks {
  GameState& state_;
  Scopes& scopes_;
  Agenda& agenda_;
  Families& families_;
  Listeners& listeners_;
  Votes& votes_;
};

/// Makes new objects live and destroyed ones dead, and when a settling ends takes the dead out of the world.
class Lifetimes : NotCopied<LifetimesLinks> {
 public:
  Lifetimes(GameState& state, Scopes& scopes, Agenda& agenda, Families& families, Listeners& listeners, Votes& votes)
      : NotCopied(state, scopes, agenda, families, listeners, votes) {}

  /// Destroys what the journals ask for and the families' orphans, with their descendants.
  void applyDeaths(Journals journals, Machine& machine);
  void applyBirths();
  /// See `HolderIndex::noteWrites`.
  void noteWrites(Journals journals) { holders_.noteWrites(state_, journals); }
  /// Makes every reference to the dead null and frees their rows. Says whether any attribute changed.
  bool sweep();

  /// For a game that has been read in: makes its objects' members count, as if they had all entered long ago.
  void resume();

 private:
  void destroyFamily(Ref root);
  void noteClassChanged(ClassId type);
  bool scrubColumn(Scrubber& scrubber, ColumnId column);
  void resumeStates(Ref object);

  HolderIndex holders_;
  Buffer<Ref> dead_;
  Buffer<Ref> doomed_;
  ClassId latestClassChanged_ = kNone;
};

}  // namespace pbml::vm
