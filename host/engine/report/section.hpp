#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/engine/knowledge/shown.hpp"

namespace pbml::host {

using ShownObjects = std::span<const ShownObject* const>;

enum class Layout : uint8_t {
  /// Each object is a row. Plain text falls back on cards where the table would not fit a page.
  Table,
  /// Each object is a list of facts.
  Cards
};

/// A titled part of a report, which the text and the HTML renderers both take. Its members are shown in this order,
/// always as text, and a section that has nothing but a heading is left out.
struct Section {
  std::string heading;
  std::vector<std::string> lines = {};
  /// The first row is the header. A row may be shorter than the others.
  std::vector<std::vector<std::string>> table = {};
  std::vector<const ShownObject*> objects = {};
  Layout layout = Layout::Table;
  std::vector<Section> sections = {};
};

}  // namespace pbml::host
