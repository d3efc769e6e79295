#include "host/frontends/status/status_json.hpp"

namespace pbml::host {

void writeStatusMembers(JsonWriter& json, const storage::Status& status) {
  const storage::Entry& head = status.head;
  const std::optional<storage::Moment> deadline = status.clock.deadline(storage::currentMoment());
  json.member("turn", head.turn);
  json.member("turnName", head.turnName);
  json.member("turnToOrder", head.turnToOrder());
  json.memberOrNull("waitingStep", head.waitingStep);
  json.member("asking", head.asking);
  json.member("over", head.over);
  json.member("paused", status.clock.paused());
  json.member("deadline", deadline ? std::optional(deadline->time_since_epoch().count()) : std::nullopt);
  json.member("awaited", status.awaited());
  json.key("players").list(status.players, [&](const storage::PlayerStatus& player) {
    json.object([&] {
      json.member("name", player.seat.name);
      json.member("bot", player.seat.bot);
      json.member("playing", player.seat.playing);
      json.member("hasOrders", player.hasOrders);
      json.member("winner", player.seat.winner);
      json.member("missedTurns", player.missedTurns);
    });
  });
}

}  // namespace pbml::host
