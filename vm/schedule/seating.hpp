#pragma once

#include <span>

#include "vm/world/game_state.hpp"

namespace pbml::vm {

// The players as they sit round the table.

/// Those still in, by seat.
std::span<const Ref> playersIn(const GameState& state);
/// The first who is still in, from this seat on and round the table. Null if nobody is.
Ref playerFrom(const GameState& state, Ref seat);
inline Ref playerAfter(const GameState& state, Ref seat) { return playerFrom(state, seat + 1); }

/// Lists the players again, with those who have just been made and without those who are leaving.
void seatPlayers(GameState& state);

/// That of the next turn to begin.
Ref nextActivePlayer(const GameState& state);

}  // namespace pbml::vm
