#include "host/frontends/engine/request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/engine/rules/words.hpp"

namespace pbml::engine {

Request::Request(std::string_view line) {
  if (line.size() > kLongestRequest)
    throw BadRequest(fmt::format("a request may have at most {} bytes", kLongestRequest));
  try {
    json_ = nlohmann::json::parse(line);
  } catch (const nlohmann::json::parse_error& error) {
    throw BadRequest(fmt::format("this is not JSON, at byte {}; a request is one object on one line", error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw BadRequest("a number in the request is too large");
  }
  if (!json_.is_object()) throw BadRequest(R"(a request is an object, such as {"op": "start", "players": ["ann"]})");
}

std::string Request::id() const { return has("id") && json_["id"].is_primitive() ? json_["id"].dump() : ""; }

void Request::allowOnly(std::span<const std::string_view> names) const {
  for (const auto& item : json_.items()) {
    if (item.key() == "op" || item.key() == "id" || std::ranges::find(names, item.key()) != names.end()) continue;
    throw BadRequest(
        fmt::format("`{}` takes no {}, but only: {}", text("op"), host::echo(item.key()), fmt::join(names, ", ")));
  }
}

const nlohmann::json& Request::member(const char* name) const {
  if (!has(name)) throw BadRequest(fmt::format("the request has no `{}`", name));
  return json_[name];
}

int64_t Request::integer(const char* name) const {
  if (!member(name).is_number_integer()) throw BadRequest(fmt::format("`{}` must be a whole number", name));
  return member(name).get<int64_t>();
}

std::string Request::textOf(const nlohmann::json& value, const char* name) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number() || value.is_boolean()) return value.dump();
  throw BadRequest(fmt::format("`{}` has {} where a string is wanted", name, value.type_name()));
}

std::vector<std::string> Request::texts(const char* name) const {
  if (!has(name)) return {};
  if (!member(name).is_array()) return {text(name)};
  std::vector<std::string> all;
  for (const nlohmann::json& item : member(name)) all.push_back(textOf(item, name));
  return all;
}

std::map<std::string, std::string> Request::textsByName(const char* name) const {
  if (!has(name)) return {};
  if (!member(name).is_object()) throw BadRequest(fmt::format("`{}` must be an object", name));
  std::map<std::string, std::string> all;
  for (const auto& item : member(name).items()) all[item.key()] = textOf(item.value(), name);
  return all;
}

}  // namespace pbml::engine
