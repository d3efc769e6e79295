#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

namespace pbml {

enum class JsonLayout : uint8_t {
  /// `{"a":[1,2]}`
  Compact,
  /// `{"a": [1, 2]}`
  Spaced,
  /// Each member or item has an indented line of its own.
  Lines
};

/// Appends JSON to a string as it is told it, so that a large document is never held as a tree.
///
///     json.object([&] {
///       json.member("turn", 3);
///       json.key("ships").list(ships, [&](const Ship& ship) { json.value(ship.name); });
///     });
///
/// The caller may take text out of the string between any two calls.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& text, JsonLayout layout = JsonLayout::Compact, size_t indent = 2)
      : text_(text), indent_(indent), level_{layout, layout} {}

  void null() { verbatim("null"); }
  void value(std::same_as<bool> auto truth) { verbatim(truth ? "true" : "false"); }
  template <std::integral Integer>
  requires(!std::same_as<Integer, bool>) void value(Integer number) {
    if constexpr (std::signed_integral<Integer>) {
      signedNumber(number);
    } else {
      unsignedNumber(number);
    }
  }
  /// JSON has no infinity and no NaN, so those become null.
  void value(double number);
  /// Bytes that are not UTF-8 become U+FFFD.
  void value(std::string_view string);
  template <typename Value>
  void value(const std::optional<Value>& optional) {
    optional ? value(*optional) : null();
  }
  template <std::ranges::range Items>
  requires(!std::convertible_to<Items, std::string_view>) void value(const Items& items) {
    list(items, [this](const auto& item) { this->value(item); });
  }
  /// Writes a value that is JSON already.
  void verbatim(std::string_view json) {
    beginValue();
    text_ += json;
  }

  /// Begins a member of an object. Its value must be written next.
  JsonWriter& key(std::string_view name);
  template <typename Value>
  void member(std::string_view name, const Value& content) {
    key(name).value(content);
  }
  /// Writes null in place of an empty string.
  void memberOrNull(std::string_view name, std::string_view string) {
    string.empty() ? key(name).null() : member(name, string);
  }

  void object(std::invocable auto writeMembers) {
    const Level outer = open('{');
    writeMembers();
    close('}', outer);
  }
  void list(std::invocable auto writeItems) {
    const Level outer = open('[');
    writeItems();
    close(']', outer);
  }
  void list(const auto& items, auto writeItem) {
    const Level outer = open('[');
    for (const auto& item : items) writeItem(item);
    close(']', outer);
  }
  /// Writes a list that has each item on one line, in the given layout.
  void listOfLines(const auto& items, auto writeItem, JsonLayout layoutOfItems) {
    const Level outer = open('[');
    level_.layout = JsonLayout::Lines;
    level_.innerLayout = layoutOfItems;
    for (const auto& item : items) writeItem(item);
    close(']', outer);
  }
  /// Writes a value in another layout than that of what is around it.
  void inLayout(JsonLayout layout, std::invocable auto writeValue) {
    const JsonLayout usual = std::exchange(level_.innerLayout, layout);
    writeValue();
    level_.innerLayout = usual;
  }

  /// Puts the next member or item on a new line, whatever the layout.
  void breakLine() { breaksLine_ = true; }

 private:
  /// The object or list that is being written.
  struct Level {
    JsonLayout layout;
    /// The layout of the objects and lists within it.
    JsonLayout innerLayout;
    size_t depth = 0;
    bool isObject = false;
    bool isEmpty = true;
  };

  Level open(char bracket);
  void close(char bracket, Level outer);
  void beginValue();
  void separate();
  void newLine(size_t depth);
  void quote(std::string_view string);
  void signedNumber(int64_t number);
  void unsignedNumber(uint64_t number);

  std::string& text_;
  size_t indent_;
  Level level_;
  bool followsKey_ = false;
  bool breaksLine_ = false;
};

}  // namespace pbml
