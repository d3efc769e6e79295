#include "host/html/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "host/engine/report/listing.hpp"

namespace pbml::html {
namespace {

using host::Listing;
using host::ShownObjects;

constexpr size_t kRowsUnfolded = 24;
constexpr size_t kMostRows = 500;
constexpr size_t kLongestUnbrokenCell = 28;

/// Sets a listing of objects as a table or as cards.
class ListingWriter {
 public:
  ListingWriter(ShownObjects objects, const View& view)
      : objects_(objects), view_(view), listing_(objects, view.report()) {}

  Markup table() && {
    html_ += R"(<div class="scroll"><table><thead><tr><th>name</th><th>id</th>)";
    for (const Listing::Column& column : listing_.columns()) html_.add("<th>{}</th>", column.heading);
    html_ += "</tr></thead>\n";
    std::vector<const Listing::Fact*> cells;
    for (size_t row = 0; row < objects_.size(); ++row) {
      beginObject(row);
      html_.add(R"(<tr data-id="{}"><th>)", object_->id);
      html_ += view_.badgeOf(*object_);
      html_.add("</th><td>{}</td>", object_->id);
      listing_.spread(row, cells);
      for (size_t column = 0; column < cells.size(); ++column) writeCell(listing_.columns()[column], cells[column]);
      html_ += "</tr>\n";
    }
    html_ += "</table></div>";
    return std::move(html_);
  }

  Markup cards() && {
    if (host::needsNoTitle(objects_, view_.report())) {
      beginObject(0);
      writeFacts(0, true);
      return std::move(html_);
    }
    for (size_t row = 0; row < objects_.size(); ++row) {
      beginObject(row);
      html_.add(R"(<article class="card" data-id="{}"><h3>{} <span class="quiet">{}</span></h3>)", object_->id,
                view_.badgeOf(*object_), object_->id);
      writeFacts(row, false);
      html_ += "</article>\n";
    }
    return element("div", "cards", html_);
  }

 private:
  /// A card has little room, so it leaves out what is empty or false, and its own class.
  void writeFacts(size_t row, bool isWhole) {
    const auto isShown = [&](const Listing::Fact& fact) {
      if (isWhole) return true;
      if (fact.attribute == nullptr) return listing_.columns()[fact.column].topic != Listing::Topic::Class;
      const ShownValue& value = fact.attribute->value;
      const std::string_view words = listing_.wordsOf(fact);
      return !words.empty() && words != "-" && (value.kind != ShownValue::Kind::Boolean || value.integer != 0);
    };
    if (std::ranges::none_of(listing_.factsOf(row), isShown)) return;
    html_ += R"(<dl class="facts">)";
    for (const Listing::Fact& fact : listing_.factsOf(row)) {
      if (!isShown(fact)) continue;
      html_.add(R"(<dt>{}</dt><dd class="long">)", listing_.columns()[fact.column].heading);
      writeFact(fact);
      html_ += "</dd>";
    }
    html_ += "</dl>";
  }

  void beginObject(size_t row) {
    object_ = objects_[row];
    before_ = view_.before(*object_);
    search_ = {};
  }

  void writeCell(const Listing::Column& column, const Listing::Fact* fact) {
    const bool isOfAttribute = column.topic == Listing::Topic::Attribute;
    const std::string_view words = fact == nullptr ? "" : listing_.wordsOf(*fact);
    if (isOfAttribute && words.size() > kLongestUnbrokenCell && !isBlock(words)) {
      html_ += R"(<td class="long">)";
    } else {
      html_ += "<td>";
    }
    if (fact != nullptr) {
      writeFact(*fact);
    } else if (isOfAttribute) {
      // An attribute that another row has is one that the player does not see here.
      html_.addText(Listing::kUnknown);
    }
    html_ += "</td>";
  }

  void writeFact(const Listing::Fact& fact) {
    const std::string_view words = listing_.wordsOf(fact);
    if (listing_.columns()[fact.column].topic == Listing::Topic::States) {
      for (const ShownAttribute& attribute : object_->attributes) {
        if (attribute.isActiveState() && !attribute.unlisted)
          html_.add(R"(<span class="tag">{}</span> )", attribute.name);
      }
    } else if (fact.attribute != nullptr && isBlock(words)) {
      html_.add(R"(<div class="block">{}</div>)", words);
    } else if (fact.attribute != nullptr && !words.empty() && hasChanged(*fact.attribute)) {
      html_.add("<mark>{}</mark>", words);
    } else {
      html_.addText(words);
    }
  }

  bool hasChanged(const ShownAttribute& attribute) {
    const ShownValue* old = before_ == nullptr ? nullptr : valueOf(*before_, attribute.name, search_);
    return old != nullptr && *old != attribute.value;
  }

  ShownObjects objects_;
  const View& view_;
  Listing listing_;
  Markup html_;

  const ShownObject* object_ = nullptr;
  const ShownObject* before_ = nullptr;
  OnwardSearch search_;
};

Markup objectsAsHtml(const host::Section& section, const View& view) {
  if (section.objects.empty()) return {};
  ListingWriter writer(std::span(section.objects).first(std::min(section.objects.size(), kMostRows)), view);
  Markup html = section.layout == host::Layout::Table ? std::move(writer).table() : std::move(writer).cards();
  if (section.objects.size() > kMostRows) {
    html.add(R"(<p class="quiet">These are the first {}. The text report has them all.</p>)", kMostRows);
  }
  return html;
}

Markup rowsAsHtml(const std::vector<std::vector<std::string>>& rows) {
  if (rows.empty()) return {};
  Markup table = markup("<thead><tr>");
  for (const std::string& heading : rows.front()) table.add("<th>{}</th>", heading);
  table += "</tr></thead>\n";
  for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
    table += "<tr>";
    for (const std::string& cell : row) table.add("<td>{}</td>", cell);
    table += "</tr>\n";
  }
  return element("div", "scroll", element("table", "", table));
}

Markup bodyAsHtml(const host::Section& section, const View& view) {
  Markup body;
  for (const std::string& line : section.lines)
    body.add(R"(<p class="{}">{}</p>)", isBlock(line) ? "block" : "long", line);
  body += rowsAsHtml(section.table);
  body += objectsAsHtml(section, view);
  for (const host::Section& inner : section.sections) {
    const Markup innerBody = bodyAsHtml(inner, view);
    if (innerBody.empty()) continue;
    Markup summary = escape(inner.heading);
    if (!inner.objects.empty()) summary.add(R"( <span class="quiet">{}</span>)", inner.objects.size());
    body += foldout(summary, innerBody, inner.objects.size() <= kRowsUnfolded);
  }
  return body;
}

}  // namespace

Markup cardsAsHtml(ShownObjects objects, const View& view) { return ListingWriter(objects, view).cards(); }

Markup sectionAsHtml(const host::Section& section, const View& view) {
  return titledPart(section.heading, bodyAsHtml(section, view));
}

}  // namespace pbml::html
