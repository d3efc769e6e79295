#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/sema/tables/sheet.hpp"

namespace pbml::sema {

/// A cell that can be read, but probably not as its author meant.
struct Doubt {
  const SheetRow* row;
  size_t column;
  std::string problem;
  std::string advice;
};

/// At most one for the sheet's last row, and one for each of those columns.
std::vector<Doubt> doubtsAbout(const Sheet& sheet, std::span<const size_t> floatColumns,
                               std::span<const size_t> listColumns);

}  // namespace pbml::sema
