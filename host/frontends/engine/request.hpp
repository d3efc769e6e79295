#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>
#include <span>

namespace pbml::engine {

inline constexpr size_t kLongestRequest = size_t{4} << 20U;

/// It is answered with its text, and changes nothing.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One line of JSON. Every method throws `BadRequest` at what is missing or of the wrong type.
class Request {
 public:
  explicit Request(std::string_view line);

  /// As JSON, or empty.
  std::string id() const;
  /// Refuses any member but these, `op` and `id`, since a misspelt one would be ignored in silence.
  void allowOnly(std::span<const std::string_view> names) const;
  bool has(const char* name) const { return json_.contains(name); }
  int64_t integer(const char* name) const;
  /// A number or a truth value is taken as it is written.
  std::string text(const char* name) const { return textOf(member(name), name); }
  /// A single text is a list of one, and a missing one is an empty list.
  std::vector<std::string> texts(const char* name) const;
  /// Empty if it is missing.
  std::map<std::string, std::string> textsByName(const char* name) const;

 private:
  static std::string textOf(const nlohmann::json& value, const char* name);
  const nlohmann::json& member(const char* name) const;

  nlohmann::json json_;
};

}  // namespace pbml::engine
