#include "host/frontends/web/call.hpp"

#include <fmt/format.h>

#include "host/storage/errors.hpp"

namespace pbml::web {

std::string Call::key() const {
  constexpr size_t kLongestKey = 64;
  std::string text = query().text("key");
  if (text.size() > kLongestKey) throw storage::Refusal(fmt::format("`key` may have at most {} bytes", kLongestKey));
  return text;
}

Response textResponse(std::string_view mediaType, std::string text) {
  return {200, std::string(mediaType) + "; charset=utf-8", std::move(text)};
}

Response errorResponse(int status, std::string_view message) {
  Response response = jsonResponse([&](JsonWriter& json) { json.member("error", message); });
  response.status = status;
  return response;
}

}  // namespace pbml::web
