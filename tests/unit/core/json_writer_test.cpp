#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/json/writer.hpp"

namespace pbml {
namespace {

std::string sampleIn(JsonLayout layout) {
  std::string text;
  JsonWriter json(text, layout);
  json.object([&] {
    json.member("a", std::vector{1, 2});
    json.member("b", std::vector<int>());
    json.member("c", std::optional<bool>());
  });
  return text;
}

template <typename Value>
std::string asJson(const Value& value) {
  std::string text;
  JsonWriter(text).value(value);
  return text;
}

TEST(JsonWriter, HasThreeLayouts) {
  EXPECT_EQ(sampleIn(JsonLayout::Compact), R"({"a":[1,2],"b":[],"c":null})");
  EXPECT_EQ(sampleIn(JsonLayout::Spaced), R"({"a": [1, 2], "b": [], "c": null})");
  EXPECT_EQ(sampleIn(JsonLayout::Lines), "{\n  \"a\": [\n    1,\n    2\n  ],\n  \"b\": [],\n  \"c\": null\n}");
}

TEST(JsonWriter, MixesLayouts) {
  std::string text;
  JsonWriter json(text, JsonLayout::Spaced, 1);
  const std::vector<std::vector<int>> rows = {{1, 2}, {3}};
  const auto writeRow = [&](const std::vector<int>& row) { json.value(row); };
  json.object([&] {
    json.inLayout(JsonLayout::Compact, [&] { json.member("a", rows); });
    json.breakLine();
    json.key("b").listOfLines(rows, writeRow, JsonLayout::Spaced);
  });
  EXPECT_EQ(text, "{\"a\": [[1,2],[3]],\n \"b\": [\n  [1, 2],\n  [3]\n ]}");
}

TEST(JsonWriter, KeepsAnyTextAString) {
  EXPECT_EQ(asJson("a\"b\\c\n\x01"), R"("a\"b\\c\n\u0001")");
  EXPECT_EQ(asJson("Zoë \xff"), "\"Zoë \uFFFD\"");
}

TEST(JsonWriter, WritesEveryNumber) {
  EXPECT_EQ(asJson(INT64_MIN), "-9223372036854775808");
  EXPECT_EQ(asJson(UINT64_MAX), "18446744073709551615");
  EXPECT_EQ(asJson(2.0), "2.0");
  EXPECT_EQ(asJson(std::numeric_limits<double>::infinity()), "null");
}

}  // namespace
}  // namespace pbml
