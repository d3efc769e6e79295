#include "host/engine/report/listing.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include "host/engine/report/wording.hpp"

namespace pbml::host {
namespace {

/// The name stands apart from the facts, unless it is of a type that makes no name.
bool isNameOf(const ShownAttribute& attribute, const ShownObject& object) {
  return attribute.name == "name" && (!object.name.empty() || attribute.value.kind == ShownValue::Kind::String);
}

}  // namespace

Listing::Listing(ShownObjects objects, const Report& report) {
  const bool mixed = std::ranges::adjacent_find(objects, std::not_equal_to(), &ShownObject::className) != objects.end();
  for (const ShownObject* object : objects) addRow(*object, report, mixed);
  sortColumns();
}

void Listing::spread(size_t row, std::vector<const Fact*>& cells) const {
  cells.assign(columns_.size(), nullptr);
  for (const Fact& fact : factsOf(row)) cells[fact.column] = &fact;
}

void Listing::addRow(const ShownObject& object, const Report& report, bool withClass) {
  latestColumn_ = kNoColumn;
  if (withClass) {
    words_ += object.className;
    endFact({"class", Topic::Class});
  }
  if (object.owner != report.playerId && object.owner != object.id) {
    addRelation({"owner", Topic::Owner}, object.owner, object.ownerWithheld, report);
  }
  addRelation({"in", Topic::Parent}, object.parent, object.parentWithheld, report);
  for (const ShownAttribute& attribute : object.attributes) {
    if (attribute.isState() || attribute.unlisted || isNameOf(attribute, object)) continue;
    appendWords(words_, attribute.value, report);
    if (attribute.seenIn && attribute.seenIn != object.seenIn) words_ += fmt::format(" (turn {})", *attribute.seenIn);
    endFact({attribute.name, Topic::Attribute}, &attribute);
  }
  std::string_view separator;
  for (const ShownAttribute& attribute : object.attributes) {
    if (attribute.isActiveState() && !attribute.unlisted)
      words_.append(std::exchange(separator, ", ")).append(attribute.name);
  }
  if (!separator.empty()) endFact({"is", Topic::States});
  if (object.seenIn) {
    words_ += fmt::format("turn {}", *object.seenIn);
    endFact({"last seen", Topic::LastSeen});
  }
  rowStarts_.push_back(facts_.size());
}

void Listing::addRelation(Column column, std::optional<int64_t> id, bool isWithheld, const Report& report) {
  if (id) appendLabel(words_, report.at(*id));
  if (isWithheld) words_ += kUnknown;
  if (id || isWithheld) endFact(column);
}

void Listing::endFact(Column column, const ShownAttribute* attribute) {
  latestColumn_ = findOrInsert(column);
  facts_.push_back({latestColumn_, attribute, facts_.empty() ? 0 : facts_.back().wordsEnd, words_.size()});
}

size_t Listing::findOrInsert(Column column) {
  // Rows are much alike, so the column is nearly always the one after the latest.
  size_t& link = latestColumn_ == kNoColumn ? firstColumn_ : nextColumn_[latestColumn_];
  if (link != kNoColumn && columns_[link].heading == column.heading) return link;
  const auto known = columnsByHeading_.try_emplace(column.heading, columns_.size());
  if (known.second) {
    const size_t following = std::exchange(link, columns_.size());
    columns_.push_back(column);
    nextColumn_.push_back(following);
  }
  return known.first->second;
}

void Listing::sortColumns() {
  std::vector<Column> sorted;
  std::vector<size_t> places(columns_.size());
  for (size_t column = firstColumn_; column != kNoColumn; column = nextColumn_[column]) {
    places[column] = sorted.size();
    sorted.push_back(columns_[column]);
  }
  for (Fact& fact : facts_) fact.column = places[fact.column];
  columns_ = std::move(sorted);
}

}  // namespace pbml::host
