#include "host/engine/report/text_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <span>
#include "core/text/terminal_text.hpp"
#include "host/engine/report/listing.hpp"
#include "host/engine/report/text_table.hpp"

namespace pbml::host {
namespace {

constexpr size_t kPageWidth = 100;

bool hasSeveralLines(std::string_view text) { return text.find('\n') != std::string_view::npos; }

/// An attribute that another row has is one that the player does not see here.
std::string_view wordsForMissing(const Listing::Column& column) {
  if (column.topic == Listing::Topic::States || column.heading == "name") return "";
  return column.topic == Listing::Topic::Attribute ? Listing::kUnknown : "-";
}

/// Gives nothing if the table would not fit a page.
std::optional<std::string> listingAsTable(ShownObjects objects, const Listing& listing) {
  const bool hasNames = std::ranges::any_of(objects, [](const ShownObject* object) { return !object->name.empty(); });
  std::vector<std::string> headings = {"id"};
  if (hasNames) headings.emplace_back("name");
  for (const Listing::Column& column : listing.columns()) headings.emplace_back(column.heading);
  TextTable table(headings);
  std::vector<const Listing::Fact*> cells;
  for (size_t row = 0; row < objects.size(); ++row) {
    table.addCell(fmt::format_int(objects[row]->id).c_str());
    if (hasNames) table.addCell(objects[row]->name);
    listing.spread(row, cells);
    for (size_t column = 0; column < cells.size(); ++column) {
      const std::string_view words =
          cells[column] == nullptr ? wordsForMissing(listing.columns()[column]) : listing.wordsOf(*cells[column]);
      if (hasSeveralLines(words)) return std::nullopt;
      table.addCell(words);
    }
    if (table.width() > kPageWidth) return std::nullopt;
  }
  return table.text("  ");
}

/// Sets each object of a listing as a paragraph, with a line for each fact.
class CardWriter {
 public:
  explicit CardWriter(const Listing& listing) : listing_(listing) {
    for (const Listing::Column& column : listing.columns()) widths_.push_back(displayWidth(column.heading));
  }

  std::string write(ShownObjects objects, const Report& report) && {
    if (needsNoTitle(objects, report)) {
      writeFacts(0, "  ");
      return std::move(text_);
    }
    for (size_t row = 0; row < objects.size(); ++row) {
      const ShownObject& object = *objects[row];
      text_.append(row > 0 ? "\n  " : "  ").append(fmt::format_int(object.id).c_str()) += ' ';
      appendForTerminal(text_, object.name.empty() ? object.className : object.name);
      text_ += '\n';
      writeFacts(row, "      ");
    }
    return std::move(text_);
  }

 private:
  void writeFacts(size_t row, std::string_view indent) {
    size_t widest = 0;
    for (const Listing::Fact& fact : listing_.factsOf(row)) widest = std::max(widest, widths_[fact.column]);
    for (const Listing::Fact& fact : listing_.factsOf(row)) {
      const std::string_view words = listing_.wordsOf(fact);
      text_.append(indent).append(listing_.columns()[fact.column].heading) += ':';
      if (hasSeveralLines(words)) {
        text_ += '\n' + markedLines(words, std::string(indent) + "| ");
        continue;
      }
      if (!words.empty()) text_.append(widest - widths_[fact.column] + 1, ' ');
      appendForTerminal(text_, words);
      text_ += '\n';
    }
  }

  const Listing& listing_;
  std::vector<size_t> widths_;
  std::string text_;
};

std::string objectsAsText(const Section& section, const Report& report) {
  if (section.objects.empty()) return {};
  const Listing listing(section.objects, report);
  if (section.layout == Layout::Table) {
    if (std::optional<std::string> table = listingAsTable(section.objects, listing)) return std::move(*table);
  }
  return CardWriter(listing).write(section.objects, report);
}

std::string rowsAsText(const std::vector<std::vector<std::string>>& rows) {
  size_t columns = 0;
  for (const std::vector<std::string>& row : rows) columns = std::max(columns, row.size());
  if (columns == 0) return {};
  std::vector<std::string> header = rows.front();
  header.resize(columns);
  TextTable table(header);
  for (const std::vector<std::string>& row : std::span(rows).subspan(1)) table.addRow(row);
  return table.text("  | ");
}

/// An empty line parts each piece of a section from the one before.
std::string bodyAsText(const Section& section, const Report& report) {
  std::string body;
  const auto append = [&](std::string piece) {
    if (!piece.empty()) body = body.empty() ? std::move(piece) : std::move(body) + '\n' + piece;
  };
  for (const std::string& line : section.lines) body += markedLines(line, "  | ");
  append(rowsAsText(section.table));
  append(objectsAsText(section, report));
  for (const Section& inner : section.sections) {
    const std::string innerBody = bodyAsText(inner, report);
    if (innerBody.empty()) continue;
    append(inner.heading.empty() ? innerBody : "  [" + escapeForTerminal(inner.heading) + "]\n" + innerBody);
  }
  return body;
}

}  // namespace

std::string sectionAsText(const Section& section, const Report& report) {
  return underHeading(section.heading, bodyAsText(section, report));
}

std::string underHeading(std::string_view heading, std::string_view body) {
  std::string text;
  if (!body.empty()) text.append("\n").append(heading.empty() ? "" : underlined(heading, '-')).append(body);
  return text;
}

std::string underlined(std::string_view title, char line) {
  const std::string safe = escapeForTerminal(title);
  return safe + '\n' + std::string(displayWidth(safe), line) + '\n';
}

std::string markedLines(std::string_view text, std::string_view mark) { return markedLines(text, mark, mark); }

std::string markedLines(std::string_view text, std::string_view firstMark, std::string_view laterMark) {
  std::string lines;
  lines.reserve(firstMark.size() + text.size() + 1);
  do {
    const size_t length = std::min(text.find('\n'), text.size());
    lines += lines.empty() ? firstMark : laterMark;
    appendForTerminal(lines, text.substr(0, length));
    while (lines.ends_with(' ')) lines.pop_back();
    lines += '\n';
    text.remove_prefix(std::min(length + 1, text.size()));
  } while (!text.empty());
  return lines;
}

}  // namespace pbml::host
