#include "host/frontends/web/query.hpp"

#include <fmt/format.h>

#include "host/engine/rules/words.hpp"
#include "host/storage/errors.hpp"

namespace pbml::web {

std::optional<std::string> Query::parameter(const std::string& name) const {
  const auto found = request_.query.find(name);
  return found == request_.query.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> Query::number(const std::string& name) const {
  return request_.query.contains(name) ? std::optional(requiredNumber(name)) : std::nullopt;
}

int64_t Query::requiredNumber(const std::string& name) const {
  const std::optional<int64_t> count = host::parseCount(text(name));
  if (!count) throw storage::NotFound(fmt::format("`{}` must be a number, from 0", name));
  return *count;
}

bool Query::flag(const std::string& name, bool fallback) const {
  const std::string text = parameter(name).value_or(fallback ? "1" : "0");
  if (text != "0" && text != "1") throw storage::Refusal(fmt::format("`{}` must be 0 or 1", name));
  return text == "1";
}

}  // namespace pbml::web
