#include "host/frontends/web/message_routes.hpp"

#include "host/storage/letters.hpp"

namespace pbml::web {

Response getMessages(const Call& call) {
  constexpr int64_t kMostAtOnce = 200;
  const std::vector<storage::Letter> letters =
      storage::readLetters(call.game, call.player, call.query().number("after").value_or(0), kMostAtOnce);
  return jsonResponse([&](JsonWriter& json) {
    json.key("messages").list(letters, [&](const storage::Letter& letter) {
      json.object([&] {
        json.member("number", letter.number);
        json.member("turn", letter.turn);
        json.member("time", letter.time.time_since_epoch().count());
        json.member("from", letter.sender);
        json.member("to", letter.recipients);
        json.member("text", letter.text);
      });
    });
  });
}

Response postMessage(const Call& call) {
  storage::sendLetter(call.game, {call.player, call.query().text("to"), call.request.body, call.key()});
  return jsonResponse([&](JsonWriter& json) { json.member("sent", true); });
}

}  // namespace pbml::web
