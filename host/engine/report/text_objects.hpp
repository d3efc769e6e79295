#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/engine/report/report.hpp"

namespace pbml::host {

/// Objects of one class, or of classes that are alike: as a table if that fits a page, and else one after another.
std::string objectsAsText(std::span<const ShownObject* const> objects, const Report& report);

/// Each line of a text, escaped, after a mark. The mark keeps a report that is sent back whole from being read as
/// orders.
std::string markedLines(std::string_view text, std::string_view mark);

}  // namespace pbml::host
