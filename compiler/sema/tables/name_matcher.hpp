#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "compiler/sema/model/model.hpp"
#include "compiler/sema/tables/cell_values.hpp"
#include "core/text/unicode.hpp"

namespace pbml::sema {

/// Finds names as they are written, or else loosely.
class NameMatcher {
 public:
  void add(const std::string& name, uint32_t index) {
    exact_.emplace(name, index);
    loose_.emplace(looseKey(name), index);
  }
  uint32_t find(std::string_view name) const {
    if (const auto exact = exact_.find(std::string(name)); exact != exact_.end()) return exact->second;
    const auto loose = loose_.find(looseKey(name));
    return loose == loose_.end() ? kNone : loose->second;
  }

 private:
  /// The same for `Hit Points`, `hit_points` and `hitPoints`.
  static std::string looseKey(std::string_view name) {
    std::string key;
    for (const CellItem& word : splitCell(name)) key += foldCase(word.text);
    std::erase_if(key, [](char letter) { return letter == '_' || letter == '-'; });
    return key;
  }

  std::unordered_map<std::string, uint32_t> exact_;
  std::unordered_map<std::string, uint32_t> loose_;
};

}  // namespace pbml::sema
