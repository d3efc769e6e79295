#include "host/html/objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "host/engine/report/column_order.hpp"
#include "host/engine/report/groups.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/earlier.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {
namespace {

constexpr size_t kRowsUnfolded = 24;
constexpr size_t kMostRows = 500;
constexpr size_t kLongestUnbrokenCell = 28;

struct Cell {
  std::string_view heading;
  std::string markup;
  bool isLong = false;
};

Cell cellOf(const ShownAttribute& attribute, const ShownValue* old, const Report& report) {
  const std::string words = host::wordsFor(attribute.value, report);
  if (isBlock(words)) return {attribute.name, element("div", "block", escape(words))};
  const bool changed = old != nullptr && !isSame(*old, attribute.value);
  return {attribute.name, changed ? element("mark", "", escape(words)) : escape(words),
          words.size() > kLongestUnbrokenCell};
}

/// What there is to say of an object besides its id and name.
std::vector<Cell> cellsOf(const ShownObject& object, const View& view) {
  const Report& report = view.report();
  std::vector<Cell> cells;
  if (object.owner && *object.owner != report.playerId && *object.owner != object.id) {
    cells.push_back({"owner", escape(host::labelOf(*report.find(*object.owner)))});
  }
  if (object.parent) cells.push_back({"in", escape(host::labelOf(*report.find(*object.parent)))});
  const ShownObject* before = view.before(object);
  OnwardSearch search;
  std::string states;
  for (const ShownAttribute& attribute : object.attributes) {
    if (attribute.isState) {
      if (attribute.value.integer != 0) states += element("span", "tag", escape(attribute.name)) + ' ';
    } else if (attribute.name != "name" || (object.name.empty() && attribute.value.kind != ShownValue::Kind::String)) {
      cells.push_back(
          cellOf(attribute, before == nullptr ? nullptr : valueOf(*before, attribute.name, search), report));
    }
  }
  if (!states.empty()) cells.push_back({"is", std::move(states)});
  return cells;
}

std::string factsOf(const ShownObject& object, const View& view) {
  std::string items;
  for (const Cell& cell : cellsOf(object, view)) {
    items += fmt::format(R"(<dt>{}</dt><dd class="long">{}</dd>)", escape(cell.heading), cell.markup);
  }
  return element("dl", "facts", items);
}

std::string rowOf(const ShownObject& object, const std::vector<Cell>& cells, std::span<const std::string_view> headings,
                  const View& view) {
  std::string row = fmt::format("<tr><th>{}</th><td>{}</td>", view.badgeOf(object), object.id);
  OnwardSearch search;
  for (const std::string_view heading : headings) {
    const auto cell = search.find(cells, heading, &Cell::heading);
    const bool isEmpty = cell == cells.end() || cell->markup.empty();
    row += isEmpty ? "<td></td>" : element("td", cell->isLong ? "long" : "", cell->markup);
  }
  return row + "</tr>\n";
}

std::string tableOf(std::span<const ShownObject* const> objects, const View& view) {
  std::vector<std::vector<Cell>> rows;
  rows.reserve(objects.size());
  for (const ShownObject* object : objects) rows.push_back(cellsOf(*object, view));
  std::vector<std::string_view> headings;
  host::mergeHeadings(headings, rows, &Cell::heading);
  std::string table = "<thead><tr><th>name</th><th>id</th>";
  for (const std::string_view heading : headings) table += element("th", "", escape(heading));
  table += "</tr></thead>\n";
  for (size_t row = 0; row < rows.size(); ++row) table += rowOf(*objects[row], rows[row], headings, view);
  return element("div", "scroll", element("table", "", table));
}

std::string tablesOf(const host::Groups<ShownObject>& classes, const View& view) {
  std::string tables;
  for (const auto& group : classes.all()) {
    const size_t count = group.items.size();
    std::string table = tableOf(std::span(group.items).first(std::min(count, kMostRows)), view);
    if (count > kMostRows) {
      table += element("p", "quiet", fmt::format("These are the first {}. The text report has them all.", kMostRows));
    }
    const std::string summary = fmt::format(R"({} <span class="quiet">{}</span>)", escape(group.title), count);
    tables += foldout(summary, table, count <= kRowsUnfolded);
  }
  return tables;
}

}  // namespace

std::string objectSections(const View& view) {
  const Report& report = view.report();
  std::string you;
  std::string world;
  host::Groups<ShownObject> own;
  host::Groups<ShownObject> others;
  for (const ShownObject& object : report.objects) {
    if (object.id == report.playerId) {
      you = factsOf(object, view);
    } else if (object.id == 0) {
      world = factsOf(object, view);
    } else {
      (object.owner == report.playerId ? own : others).add(object.className, object);
    }
  }
  return section("Yours", you + tablesOf(own, view)) + section("In sight", world + tablesOf(others, view));
}

}  // namespace pbml::html
