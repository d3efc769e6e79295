#include "host/frontends/web/call.hpp"

#include <fmt/format.h>

#include "host/engine/rules/words.hpp"
#include "host/storage/errors.hpp"

namespace pbml::web {

std::optional<std::string> Call::parameter(const std::string& name) const {
  const auto found = request.query.find(name);
  return found == request.query.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> Call::number(const std::string& name) const {
  const std::optional<std::string> text = parameter(name);
  if (!text) return std::nullopt;
  const std::optional<int64_t> count = host::parseCount(*text);
  if (!count) throw storage::NotFound(fmt::format("`{}` must be a number, from 0", name));
  return count;
}

bool Call::flag(const std::string& name, bool fallback) const {
  const std::string text = parameter(name).value_or(fallback ? "1" : "0");
  if (text != "0" && text != "1") throw storage::Refusal(fmt::format("`{}` must be 0 or 1", name));
  return text == "1";
}

std::string Call::key() const {
  constexpr size_t kLongestKey = 64;
  std::string text = parameter("key").value_or("");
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
