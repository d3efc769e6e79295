#include "host/frontends/web/orders_routes.hpp"

#include <algorithm>
#include <array>

#include "core/text/decode.hpp"
#include "host/engine/report/render.hpp"

namespace pbml::web {
namespace {

void writeGist(JsonWriter& json, const host::Gist& gist) {
  json.member("command", gist.command);
  json.key("parts").list(gist.parts, [&](const host::Gist::Part& part) {
    json.object([&] {
      json.memberOrNull("parameter", part.parameter);
      json.member("label", part.label);
      json.member("object", part.object);
    });
  });
}

void writeLine(JsonWriter& json, const host::CheckedOrder& line) {
  host::writeVerdictMembers(json, line);
  if (line.gist) json.key("gist").object([&] { writeGist(json, *line.gist); });
}

Response takeOrders(const Call& call, bool checkOnly) {
  storage::Answer answer = call.game.submit(
      {.bytes = call.request.body,
       .player = call.player,
       .checkOnly = checkOnly,
       .source = "web",
       .turn = call.query().number("turn"),
       .ifEmpty = storage::IfEmpty::Withdraw,
       .ready = call.query().flag("ready", true),
       .onlyIfSound = call.query().flag("sound", false),
       .checking = call.query().flag("gists", false) ? host::Checking::VerdictsAndGists : host::Checking::Verdicts,
       .basis = call.query().parameter("basis"),
       .replaces = call.query().parameter("replaces"),
       .request = call.key()});
  if (answer.stored) call.timekeeper.noteOrders();
  std::ranges::move(answer.ignored, std::back_inserter(answer.lines));
  return jsonResponse([&](JsonWriter& json) {
    json.member("turn", answer.turn);
    json.member("stored", answer.stored);
    json.member("counts", answer.counts);
    json.member("replaced", answer.replacedEarlier);
    json.member("repeated", answer.repeated);
    json.key("lines").list(answer.lines,
                           [&](const host::CheckedOrder& line) { json.object([&] { writeLine(json, line); }); });
  });
}

}  // namespace

Response getOrders(const Call& call) {
  const std::optional<storage::StoredOrders> sheet = call.game.submittedOrders(call.player);
  return jsonResponse([&](JsonWriter& json) {
    json.member("turn", call.game.entry().turnToOrder());
    json.member("text", sheet ? std::optional(decodeText(sheet->bytes, Fallback::Windows1252).text) : std::nullopt);
  });
}

Response postOrders(const Call& call) { return takeOrders(call, false); }

Response postCheck(const Call& call) { return takeOrders(call, true); }

}  // namespace pbml::web
