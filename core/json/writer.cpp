#include "core/json/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/debug/assert.hpp"

namespace pbml {
namespace {

bool needsEscape(char byte) {
  static constexpr auto kIsSpecial = [] {
    std::array<bool, 256> table{};
    for (size_t each = 0; each < table.size(); ++each)
      table[each] = each < ' ' || each >= 0x80 || each == '"' || each == '\\';
    return table;
  }();
  return kIsSpecial[static_cast<unsigned char>(byte)];
}

}  // namespace

void JsonWriter::value(double number) { verbatim(nlohmann::json(number).dump()); }

void JsonWriter::value(std::string_view string) {
  beginValue();
  quote(string);
}

JsonWriter& JsonWriter::key(std::string_view name) {
  PBML_ASSERT(level_.isObject && !followsKey_, "A key begins a member of an object.");
  separate();
  quote(name);
  text_ += ':';
  if (level_.layout != JsonLayout::Compact) text_ += ' ';
  followsKey_ = true;
  return *this;
}

JsonWriter::Level JsonWriter::open(char bracket) {
  beginValue();
  text_ += bracket;
  return std::exchange(level_, {level_.innerLayout, level_.innerLayout, level_.depth + 1, bracket == '{'});
}

void JsonWriter::close(char bracket, Level outer) {
  PBML_ASSERT(!followsKey_, "Each key has a value.");
  if (level_.layout == JsonLayout::Lines && !level_.isEmpty) newLine(outer.depth);
  text_ += bracket;
  level_ = outer;
}

void JsonWriter::beginValue() {
  if (std::exchange(followsKey_, false)) return;
  PBML_ASSERT(!level_.isObject, "A value in an object follows a key.");
  PBML_ASSERT(level_.depth > 0 || level_.isEmpty, "A document is one value.");
  separate();
}

void JsonWriter::separate() {
  const bool isFirst = std::exchange(level_.isEmpty, false);
  if (!isFirst) text_ += ',';
  if (std::exchange(breaksLine_, false) || (level_.layout == JsonLayout::Lines && level_.depth > 0)) {
    newLine(level_.depth);
  } else if (!isFirst && level_.layout == JsonLayout::Spaced) {
    text_ += ' ';
  }
}

void JsonWriter::newLine(size_t depth) {
  text_ += '\n';
  text_.append(depth * indent_, ' ');
}

/// Nearly all strings are lines of plain ASCII, which stand as they are. The library escapes the others.
void JsonWriter::quote(std::string_view string) {
  const size_t start = text_.size();
  text_ += '"';
  for (std::string_view rest = string;; text_ += "\\n") {
    const auto plain =
        static_cast<size_t>(std::ranges::find_if(rest, [](char byte) { return needsEscape(byte); }) - rest.begin());
    text_ += rest.substr(0, plain);
    if (plain == rest.size()) return text_.push_back('"');
    if (rest[plain] != '\n') break;
    rest.remove_prefix(plain + 1);
  }
  text_.resize(start);
  text_ += nlohmann::json(string).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void JsonWriter::signedNumber(int64_t number) {
  const fmt::format_int digits(number);
  verbatim({digits.data(), digits.size()});
}

void JsonWriter::unsignedNumber(uint64_t number) {
  const fmt::format_int digits(number);
  verbatim({digits.data(), digits.size()});
}

}  // namespace pbml
