#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/engine/report/report.hpp"
#include "host/engine/report/section.hpp"

namespace pbml::host {

/// What there is to say of some objects besides their ids and names, put into words and sorted into columns. Tables and
/// cards, in text and in HTML, all show this. Nothing here is escaped.
class Listing {
 public:
  enum class Topic : uint8_t { Class, Owner, Parent, Attribute, States, LastSeen };

  struct Column {
    std::string_view heading;
    Topic topic;
  };

  struct Fact {
    /// Its place in `columns()`.
    size_t column;
    /// This is null unless the topic is an attribute.
    const ShownAttribute* attribute;
    size_t wordsBegin;
    size_t wordsEnd;
  };

  /// It stands for whatever the rules keep from the player.
  static constexpr std::string_view kUnknown = "?";

  Listing(ShownObjects objects, const Report& report);

  /// A column that earlier objects lacked comes after the one that it follows in its own object.
  std::span<const Column> columns() const { return columns_; }
  /// The facts about the object at that index.
  std::span<const Fact> factsOf(size_t row) const {
    return std::span(facts_).subspan(rowStarts_[row], rowStarts_[row + 1] - rowStarts_[row]);
  }
  /// The same by column, with null where the object has no fact. `cells` is reused from row to row.
  void spread(size_t row, std::vector<const Fact*>& cells) const;
  std::string_view wordsOf(const Fact& fact) const {
    return std::string_view(words_).substr(fact.wordsBegin, fact.wordsEnd - fact.wordsBegin);
  }

 private:
  static constexpr size_t kNoColumn = SIZE_MAX;

  void addRow(const ShownObject& object, const Report& report, bool withClass);
  void addRelation(Column column, std::optional<int64_t> id, bool isWithheld, const Report& report);
  /// Makes a fact of the words that have been appended since the last one.
  void endFact(Column column, const ShownAttribute* attribute = nullptr);
  size_t findOrInsert(Column column);
  void sortColumns();

  std::vector<Column> columns_;
  std::vector<Fact> facts_;
  std::vector<size_t> rowStarts_ = {0};
  std::string words_;

  // While rows are being added, columns are numbered as they first appear, and their order is a linked list.
  size_t firstColumn_ = kNoColumn;
  std::vector<size_t> nextColumn_;
  std::unordered_map<std::string_view, size_t> columnsByHeading_;
  size_t latestColumn_ = kNoColumn;
};

}  // namespace pbml::host
