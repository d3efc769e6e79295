#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pbml::snapshot {

/// A part of a JSON document that knows where it is. Each accessor throws `BadState`, with that place, if the part is
/// not what it asks for. A view must not outlive the one it came from.
class JsonView {
 public:
  JsonView(const nlohmann::json& value, std::string_view label) : value_(value), key_(label) {}

  bool isNull() const;
  bool boolean() const;
  int64_t integer(int64_t least = INT64_MIN, int64_t most = INT64_MAX) const;
  double number() const;
  const std::string& text() const;

  /// Of a list.
  size_t size() const;
  JsonView at(size_t index) const;
  void forEachItem(const std::function<void(const JsonView&)>& visit) const;

  /// Of an object.
  JsonView operator[](std::string_view key) const;
  std::optional<JsonView> find(std::string_view key) const;
  void forEachMember(const std::function<void(const std::string&, const JsonView&)>& visit) const;
  void allowOnly(const std::vector<std::string_view>& keys) const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  JsonView(const nlohmann::json& value, const JsonView* outer, std::string_view key, size_t index)
      : value_(value), outer_(outer), key_(key), index_(index) {}

  void expect(bool found, std::string_view wanted) const;
  std::string path() const;

  const nlohmann::json& value_;
  const JsonView* outer_ = nullptr;
  std::string_view key_;
  size_t index_ = 0;
};

}  // namespace pbml::snapshot
