#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "host/engine/report/onward_search.hpp"

namespace pbml::host {

/// Adds to `headings` the names of all the rows' cells. One that earlier rows lacked goes after the one that it follows
/// in its own row.
template <typename Heading, typename Rows, typename NameOf>
void mergeHeadings(std::vector<Heading>& headings, const Rows& rows, NameOf nameOf) {
  const auto fixed = std::ssize(headings);
  std::unordered_set<Heading> known(headings.begin(), headings.end());
  for (const auto& row : rows) {
    OnwardSearch search;
    auto place = headings.begin() + fixed;
    for (const auto& cell : row) {
      const Heading& name = std::invoke(nameOf, cell);
      place = (known.insert(name).second ? headings.insert(place, name) : search.find(headings, name)) + 1;
    }
  }
}

}  // namespace pbml::host
