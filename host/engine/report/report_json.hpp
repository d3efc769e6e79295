#pragma once

#include <nlohmann/json.hpp>

namespace pbml::host {

/// A JSON object's members in their order. A report names none twice, so `[]` adds one without looking for it first.
template <typename Key, typename Value, typename... Unused>
struct MemberList : nlohmann::ordered_map<Key, Value> {
  using nlohmann::ordered_map<Key, Value>::ordered_map;
  Value& operator[](const Key& key) { return this->emplace_back(key, Value()).second; }
};

using ReportJson = nlohmann::basic_json<MemberList>;

}  // namespace pbml::host
