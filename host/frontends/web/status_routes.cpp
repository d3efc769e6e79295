#include "host/frontends/web/status_routes.hpp"

#include <fmt/format.h>
#include <chrono>

#include "core/text/decode.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/frontends/status/status_json.hpp"
#include "host/storage/letters.hpp"

namespace pbml::web {
namespace {

void writeStatus(JsonWriter& json, const Call& call) {
  const storage::Status status = call.game.statusSeenBy(call.player);
  json.member("game", call.game.folder().name());
  json.member("player", call.player);
  json.member("revision", status.head.id);
  json.member("auto", call.timekeeper.isAutomatic());
  json.member("stalled", call.timekeeper.isStalled());
  host::writeStatusMembers(json, status);
}

void writeSheet(JsonWriter& json, const std::optional<storage::StoredOrders>& sheet) {
  json.member("mark", storage::markOf(sheet));
  json.member("text", sheet ? decodeText(sheet->bytes, Fallback::Windows1252).text : "");
  json.member("ready", sheet && sheet->ready && sheet->worth != storage::SheetWorth::Refused);
}

void writePast(JsonWriter& json, const Call& call) {
  const storage::Database& database = call.game.database();
  const auto used = database.latestUsedOrders(call.player);
  const int64_t since = std::max(used ? used->first : 0, database.firstTurnOf(call.player));
  json.member("firstTurn", database.firstTurnOf(call.player));
  json.member("actedIn", since);
  json.member("missed", database.missedTurnsAfter(call.player, since));
  json.key("ran").object([&] {
    json.member("mark", used ? std::to_string(used->second.time) : "none");
    json.member("text", used ? decodeText(used->second.bytes, Fallback::Windows1252).text : "");
  });
}

}  // namespace

Response getStatus(const Call& call) {
  return jsonResponse([&](JsonWriter& json) { writeStatus(json, call); });
}

Response getDesk(const Call& call) {
  const storage::Transaction reading(call.game.database().connection(), storage::Transaction::Mode::Read);
  std::string desk;
  JsonWriter members(desk);
  members.object([&] {
    writeStatus(members, call);
    members.member("basis", call.game.database().basis());
    members.key("sheet").object([&] { writeSheet(members, call.game.submittedOrders(call.player)); });
    writePast(members, call);
    members.member("mayWrite", storage::allowsLetters(call.game));
    members.member("messages", storage::countLetters(call.game, call.player));
  });
  // The mark is made of what this player may know, so that its changes tell them nothing more.
  const std::string mark = fmt::format("{:x}", snapshot::checksum(desk));
  if (call.query().parameter("since") == mark) return {kNoNews, "text/plain", ""};
  return jsonResponse([&](JsonWriter& json) {
    json.member("mark", mark);
    json.member("now", std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count());
    json.key("desk").verbatim(desk);
  });
}

}  // namespace pbml::web
