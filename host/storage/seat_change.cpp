#include "host/storage/seat_change.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace pbml::storage {
namespace {

constexpr std::array<std::string_view, 3> kSeatChangeNames = {"bot", "human", "remove"};

}  // namespace

std::vector<std::string> SeatChange::asArguments() const {
  return {std::string(kSeatChangeNames[static_cast<size_t>(kind)]), player};
}

std::optional<SeatChange> SeatChange::fromArguments(const std::vector<std::string>& arguments) {
  if (arguments.size() != 2) return std::nullopt;
  const auto* const name = std::ranges::find(kSeatChangeNames, arguments[0]);
  if (name == kSeatChangeNames.end()) return std::nullopt;
  return SeatChange{static_cast<Kind>(name - kSeatChangeNames.begin()), arguments[1]};
}

void SeatChange::applyTo(host::Session& session) const {
  const host::SeatId seat = host::findSeat(session.seats(), player).value();
  if (kind == Kind::Remove) {
    session.game().removePlayer(session.player(seat));
    return session.collectMessages();
  }
  host::SessionState state = session.state();
  state.seats[seat].bot = kind == Kind::Bot;
  session.restore(std::move(state));
}

}  // namespace pbml::storage
