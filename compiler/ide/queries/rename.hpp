#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/ide/workspace/analysis.hpp"

namespace pbml::ide {

/// Says to the designer why not.
class RenameRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Every place that a rename from the cursor would change, in order. Throws `RenameRefused`.
std::vector<Span> placesToRename(const Cursor& cursor);

/// The same, having tried the new name: it is refused if the world would then break or mean something else.
std::vector<Span> planRename(const Cursor& cursor, const std::string& newName);

}  // namespace pbml::ide
