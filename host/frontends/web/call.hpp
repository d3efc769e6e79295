#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "core/json/writer.hpp"
#include "host/frontends/web/query.hpp"
#include "host/frontends/web/timekeeper.hpp"
#include "host/storage/stored_game.hpp"
#include "modules/web/interface.hpp"

namespace pbml::web {

/// A request whose token has been checked.
struct Call {
  const Request& request;
  const std::string& player;
  storage::StoredGame& game;
  Timekeeper& timekeeper;

  Query query() const { return Query(request); }
  /// The `key` under which a change is made at most once, or empty.
  std::string key() const;
};

/// What a route answers when it has no news. The request is then held, and put to it again when the game changes.
inline constexpr int kNoNews = 204;

Response textResponse(std::string_view mediaType, std::string text);

Response jsonResponse(std::invocable<JsonWriter&> auto writeMembers) {
  std::string text;
  JsonWriter json(text);
  json.object([&] { writeMembers(json); });
  return textResponse("application/json", text + '\n');
}

/// `{"error": …}`.
Response errorResponse(int status, std::string_view message);

}  // namespace pbml::web
