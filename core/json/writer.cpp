#include "core/json/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/debug/assert.hpp"

namespace pbml {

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

/// Nearly all strings are plain ASCII and stand as they are. The library escapes the others.
void JsonWriter::quote(std::string_view string) {
  unsigned char special = 0;
  for (const unsigned char byte : string)
    special |= static_cast<unsigned char>(byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\');
  if (special == 0) {
    text_ += '"';
    text_ += string;
    text_ += '"';
  } else {
    text_ += nlohmann::json(string).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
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
