#pragma once

#include <functional>
#include <string_view>

#include "host/engine/snapshot/json_view.hpp"

namespace pbml::snapshot {

using JsonVisitor = std::function<void(const JsonView&)>;

/// Parses a dump without holding more than one of its objects in memory. Each of those goes to `visitObject`, and then
/// the document, with an empty list in their place, to `visitRest`. Throws `BadState`.
void parseDump(std::string_view text, const JsonVisitor& visitObject, const JsonVisitor& visitRest);

}  // namespace pbml::snapshot
