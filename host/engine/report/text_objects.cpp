#include "host/engine/report/text_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "core/text/terminal_text.hpp"
#include "host/engine/report/column_order.hpp"
#include "host/engine/report/onward_search.hpp"
#include "host/engine/report/text_table.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::host {
namespace {

constexpr size_t kPageWidth = 100;

struct Fact {
  std::string name;
  std::string words;
};

/// What there is to say of an object besides its id and name.
std::vector<Fact> factsAbout(const ShownObject& object, const Report& report) {
  std::vector<Fact> facts;
  if (object.owner && *object.owner != report.playerId && *object.owner != object.id) {
    facts.push_back({"owner", labelOf(*report.find(*object.owner))});
  }
  if (object.ownerWithheld) facts.push_back({"owner", "?"});
  if (object.parent) facts.push_back({"in", labelOf(*report.find(*object.parent))});
  std::vector<std::string> states;
  for (const ShownAttribute& attribute : object.attributes) {
    if (attribute.isState) {
      if (attribute.value.integer != 0) states.push_back(attribute.name);
    } else if (attribute.name != "name" || (object.name.empty() && attribute.value.kind != ShownValue::Kind::String)) {
      facts.push_back({attribute.name, wordsFor(attribute.value, report)});
    }
  }
  if (!states.empty()) facts.push_back({"is", fmt::format("{}", fmt::join(states, ", "))});
  return facts;
}

std::vector<std::string> headingsFor(std::span<const ShownObject* const> objects,
                                     std::span<const std::vector<Fact>> facts) {
  std::vector<std::string> headings = {"id"};
  if (std::ranges::any_of(objects, [](const ShownObject* object) { return !object->name.empty(); })) {
    headings.emplace_back("name");
  }
  mergeHeadings(headings, facts, &Fact::name);
  return headings;
}

/// An attribute that another row has is one that the player does not see here.
std::string_view wordsForMissing(std::string_view heading) {
  if (heading == "name" || heading == "is") return "";
  return heading == "owner" || heading == "in" ? "-" : "?";
}

std::optional<std::string> asTable(std::span<const ShownObject* const> objects,
                                   std::span<const std::vector<Fact>> facts) {
  const std::vector<std::string> headings = headingsFor(objects, facts);
  TextTable table(headings);
  for (size_t row = 0; row < objects.size(); ++row) {
    std::vector<std::string> cells;
    cells.reserve(headings.size());
    for (const std::string& heading : headings) cells.emplace_back(wordsForMissing(heading));
    cells[0] = std::to_string(objects[row]->id);
    if (!objects[row]->name.empty()) cells[1] = objects[row]->name;
    OnwardSearch search;
    for (const Fact& fact : facts[row]) {
      if (fact.words.find('\n') != std::string::npos) return std::nullopt;
      cells[static_cast<size_t>(search.find(headings, fact.name) - headings.begin())] = fact.words;
    }
    table.addRow(std::move(cells));
    if (table.width() > kPageWidth) return std::nullopt;
  }
  return table.text("  ");
}

std::string asParagraph(const std::vector<Fact>& facts, std::string_view indent) {
  size_t widest = 0;
  for (const Fact& fact : facts) widest = std::max(widest, displayWidth(fact.name));
  std::string text;
  for (const Fact& fact : facts) {
    text.append(indent).append(fact.name).append(":");
    if (fact.words.find('\n') != std::string::npos) {
      text += '\n' + markedLines(fact.words, std::string(indent) + "| ");
    } else {
      if (!fact.words.empty()) text.append(widest - displayWidth(fact.name) + 1, ' ');
      text += escapeForTerminal(fact.words) + '\n';
    }
  }
  return text;
}

}  // namespace

std::string markedLines(std::string_view text, std::string_view mark) {
  std::string lines;
  do {
    const size_t length = std::min(text.find('\n'), text.size());
    lines.append(mark).append(escapeForTerminal(text.substr(0, length)));
    while (lines.ends_with(' ')) lines.pop_back();
    lines += '\n';
    text.remove_prefix(std::min(length + 1, text.size()));
  } while (!text.empty());
  return lines;
}

std::string objectsAsText(std::span<const ShownObject* const> objects, const Report& report) {
  std::vector<std::vector<Fact>> facts;
  const bool mixed = std::ranges::adjacent_find(objects, std::not_equal_to(), &ShownObject::className) != objects.end();
  for (const ShownObject* object : objects) {
    std::vector<Fact>& row = facts.emplace_back(factsAbout(*object, report));
    if (mixed) row.insert(row.begin(), {"class", object->className});
  }
  if (objects.front()->id == 0 || objects.front()->id == report.playerId) return asParagraph(facts.front(), "  ");
  if (std::optional<std::string> table = asTable(objects, facts)) return std::move(*table);
  std::string text;
  for (size_t index = 0; index < objects.size(); ++index) {
    const ShownObject& object = *objects[index];
    text += fmt::format("{}  {} {}\n", index > 0 ? "\n" : "", object.id,
                        object.name.empty() ? object.className : escapeForTerminal(object.name));
    text += asParagraph(facts[index], "      ");
  }
  return text;
}

}  // namespace pbml::host
