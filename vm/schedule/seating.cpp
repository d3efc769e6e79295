#include "vm/schedule/seating.hpp"

#include <algorithm>

#include "vm/rules/requests.hpp"
#include "vm/value/list.hpp"

namespace pbml::vm {

std::span<const Ref> playersIn(const GameState& state) { return itemsOf(state.players.slot()); }

Ref playerFrom(const GameState& state, Ref seat) {
  const std::span<const Ref> players = playersIn(state);
  if (players.empty()) return kNull;
  const auto found = std::lower_bound(players.begin(), players.end(), seat);
  return found == players.end() ? players.front() : *found;
}

Ref nextActivePlayer(const GameState& state) {
  const Ref chosen = state.progress.nextActivePlayer;
  return chosen != kNull ? playerFrom(state, chosen) : playerAfter(state, state.progress.activePlayer);
}

void seatPlayers(GameState& state) {
  Progress& progress = state.progress;
  for (const Ref player : std::exchange(progress.leaving, {})) insertSorted(progress.removed, player);
  Local players;
  // Players are never destroyed, so their rows are in the order of their seats.
  for (uint32_t row = 0; row < state.world.rowCount(kPlayerClass); ++row) {
    const Ref player = state.world.objectAt(kPlayerClass, row);
    if (!std::binary_search(progress.removed.begin(), progress.removed.end(), player))
      pushItem(*players, player, false);
  }
  state.world.retire(freeze(state.players.slot()));
  state.players = Value::cell(players.take());
}

}  // namespace pbml::vm
