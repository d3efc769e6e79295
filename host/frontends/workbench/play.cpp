#include "host/frontends/workbench/play.hpp"

namespace pbml::workbench {

Play playOf(const storage::Database& database) {
  const storage::Transaction reading(database.connection(), storage::Transaction::Mode::Read);
  Play play;
  for (const storage::Entry& entry : database.entriesFromTurn(0)) {
    if (entry.kind != storage::EntryKind::New) play.push_back({entry, database.ordersUsedBy(entry)});
  }
  return play;
}

void reenact(const Play& play, storage::StoredGame& game) {
  for (const Act& act : play) {
    const storage::Entry head = game.entry();
    if (head.over || act.entry.turn > head.turnToOrder()) return;
    if (const std::optional<storage::SeatChange> change = storage::SeatChange::fromArguments(act.entry.arguments)) {
      if (game.seatNamed(change->player, head).playing) game.changeSeat(*change);
    } else if (act.entry.turn == head.turnToOrder()) {
      game.runAsRecorded(act.orders);
    }
  }
}

}  // namespace pbml::workbench
