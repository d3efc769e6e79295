#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "modules/web/interface.hpp"

namespace pbml::web {

/// Reads the parameters and the body of a request.
class Query {
 public:
  explicit Query(const Request& request) : request_(request) {}

  std::optional<std::string> parameter(const std::string& name) const;
  /// Gives an empty string if it is not given.
  std::string text(const std::string& name) const { return parameter(name).value_or(""); }
  /// Throws `storage::NotFound` if it is given, but is no number from 0.
  std::optional<int64_t> number(const std::string& name) const;
  /// Throws that too if it is not given.
  int64_t requiredNumber(const std::string& name) const;
  /// Throws `storage::Refusal` if it is given, but is neither `0` nor `1`.
  bool flag(const std::string& name, bool fallback) const;
  const std::string& body() const { return request_.body; }

 private:
  const Request& request_;
};

}  // namespace pbml::web
