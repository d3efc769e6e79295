#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

namespace pbml::html {

/// Looks for names in a list, each search starting where the last one succeeded. When they are sought in about the
/// order in which they stand, finding them all takes one pass.
class OnwardSearch {
 public:
  /// Gives `items.end()` if none has the name.
  template <typename Items, typename NameOf = std::identity>
  auto find(Items& items, std::string_view name, NameOf nameOf = {}) {
    const auto middle = items.begin() + std::min(latest_, std::ssize(items));
    auto found = std::ranges::find(middle, items.end(), name, nameOf);
    if (found == items.end()) {
      found = std::ranges::find(items.begin(), middle, name, nameOf);
      if (found == middle) return items.end();
    }
    latest_ = found - items.begin();
    return found;
  }

 private:
  ptrdiff_t latest_ = 0;
};

}  // namespace pbml::html
