#include "vm/load/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text/terminal_text.hpp"
#include "core/text/typed_text.hpp"
#include "core/text/utf8.hpp"
#include "vm/link/linked.hpp"
#include "vm/value/string.hpp"
#include "vm/world/text.hpp"

namespace pbml::vm {

namespace {

std::string whatItTakes(const Linked& linked, const Option& option) {
  const Program& program = linked.program;
  const TypeId id = program.constants[option.constant].type;
  const Type& type = program.types[id];
  const auto textOf = [&](ConstantId bound) { return valueText(program, linked.layout, id, linked.constants[bound]); };
  if (type.kind == TypeKind::Boolean) return "true or false";
  if (type.kind == TypeKind::String) return "text in UTF-8";
  if (type.kind == TypeKind::Enum)
    return fmt::format("one of {}", fmt::join(program.enums[type.declaration].values, ", "));
  const std::string bounds =
      option.lowest == kNone ? "" : fmt::format(" from {} to {}", textOf(option.lowest), textOf(option.highest));
  return (type.kind == TypeKind::Int ? "a whole number" : "a number") + bounds;
}

[[noreturn]] void refuseValue(const Linked& linked, const Option& option, std::string_view text) {
  constexpr size_t kLongestShown = 60;
  throw BadOption(option.name, fmt::format("the option {} takes {}, not `{}`", option.name, whatItTakes(linked, option),
                                           escapeForTerminal(abbreviate(text, kLongestShown))));
}

template <typename Number>
std::optional<Number> parseWhole(std::string_view text) {
  Number number{};
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), number);
  return result.ec == std::errc() && result.ptr == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<Slot> placeAmong(const std::vector<std::string>& names, std::string_view text) {
  auto found = std::ranges::find(names, text);
  if (found == names.end())
    found = std::ranges::find(names, keyOf(text), [](const std::string& name) { return keyOf(name); });
  return found == names.end() || text.empty() ? std::nullopt : std::optional(found - names.begin());
}

std::optional<Slot> parseValue(const Program& program, const Type& type, std::string_view text) {
  switch (type.kind) {
    case TypeKind::Int: return parseWhole<int64_t>(text);
    case TypeKind::Float: {
      const std::optional<double> number = parseWhole<double>(text);
      return number && std::isfinite(*number) ? std::optional(fromFloat(*number)) : std::nullopt;
    }
    case TypeKind::Boolean: {
      const std::optional<Slot> place = placeAmong({"false", "true", "no", "yes", "off", "on"}, text);
      return place ? std::optional(*place % 2) : std::nullopt;
    }
    case TypeKind::Enum: {
      const std::optional<Slot> place = placeAmong(program.enums[type.declaration].values, text);
      return place ? place : placeAmong(program.enums[type.declaration].formerNames, text);
    }
    default: return makeString(text);
  }
}

}  // namespace

void requireKnownOptions(const Program& program, const OptionValues& values) {
  std::vector<std::string> names;
  for (const Option& option : program.options) names.push_back(option.name);
  for (const auto& [name, value] : values) {
    if (std::ranges::find(names, name) != names.end()) continue;
    throw BadOption(name, fmt::format("the world has no option `{}`; it has {}", escapeForTerminal(name),
                                      names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
  }
}

Slot readOption(const Linked& linked, const Option& option, const std::string& text) {
  const Type& type = linked.program.types[linked.program.constants[option.constant].type];
  const std::optional<Slot> value = isValidUtf8(text) ? parseValue(linked.program, type, text) : std::nullopt;
  if (!value) refuseValue(linked, option, text);
  return *value;
}

void requireWithinBounds(const Linked& linked, const Option& option, Slot value) {
  if (option.lowest == kNone) return;
  const TypeId type = linked.program.constants[option.constant].type;
  const auto isLess = [&](Slot one, Slot other) {
    return type == kFloatType ? asFloat(one) < asFloat(other) : one < other;
  };
  if (isLess(value, linked.constants[option.lowest]) || isLess(linked.constants[option.highest], value))
    refuseValue(linked, option, valueText(linked.program, linked.layout, type, value));
}

}  // namespace pbml::vm
