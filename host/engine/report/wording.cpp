#include "host/engine/report/wording.hpp"

#include <fmt/format.h>

#include "core/text/format_float.hpp"

namespace pbml::host {
namespace {

std::string wordsForPart(const ShownValue& value, const Report& report) {
  using Kind = ShownValue::Kind;
  if (value.kind == Kind::Struct) return '(' + wordsFor(value, report) + ')';
  if (value.kind != Kind::List && value.kind != Kind::Map) return wordsFor(value, report);
  return value.items.empty() ? "[]" : '[' + wordsFor(value, report) + ']';
}

std::string wordsForItems(const ShownValue& value, const Report& report) {
  std::string text;
  for (size_t index = 0; index < value.items.size(); ++index) {
    const bool followsKey = value.kind == ShownValue::Kind::Map && index % 2 == 1;
    if (index > 0) text += followsKey ? ": " : ", ";
    if (value.kind == ShownValue::Kind::Struct) text += value.names[index] + ": ";
    text += wordsForPart(value.items[index], report);
  }
  return text;
}

std::string kindOfValue(const ShownParameter& parameter) {
  constexpr size_t kMostChoices = 20;
  if (parameter.choices.size() > kMostChoices) {
    return fmt::format("{}, ...", fmt::join(std::span(parameter.choices).first(kMostChoices), ", "));
  }
  if (!parameter.choices.empty()) return listInWords(parameter.choices, "or");
  if (parameter.type == "int") return "a whole number";
  if (parameter.type == "float") return "a number";
  if (parameter.type == "boolean") return "yes or no";
  if (parameter.type == "string") return "text";
  return fmt::format("any {} that you see", parameter.type);
}

}  // namespace

std::string labelOf(const ShownObject& object) {
  if (object.name.empty()) return fmt::format("{} {}", object.className, object.id);
  return object.hasNamesake ? fmt::format("{} ({})", object.name, object.id) : object.name;
}

std::string wordsFor(const ShownValue& value, const Report& report) {
  using Kind = ShownValue::Kind;
  switch (value.kind) {
    case Kind::Null: return "-";
    case Kind::Int: return std::to_string(value.integer);
    case Kind::Float: return formatFloat(value.real);
    case Kind::Boolean: return value.integer != 0 ? "yes" : "no";
    case Kind::String:
    case Kind::Enum: return value.text;
    case Kind::Object: return labelOf(*report.find(value.integer));
    default: return value.items.empty() ? "-" : wordsForItems(value, report);
  }
}

std::string titleOf(const Report& report) {
  if (report.turnName.empty()) return fmt::format("Turn {}", report.turn);
  return fmt::format("{} (turn {})", report.turnName, report.turn);
}

std::vector<std::string> newsOf(const Report& report) {
  std::vector<std::string> news;
  if (report.over && report.winners.empty()) {
    news.emplace_back("The game is over, and nobody has won.");
  } else if (report.over) {
    news.push_back(fmt::format("The game is over: {} {} won.", listInWords(report.winners, "and"),
                               report.winners.size() == 1 ? "has" : "have"));
  }
  if (!report.playing) news.emplace_back("You are out of the game.");
  if (!report.waitingFor.empty()) {
    news.push_back(fmt::format("The turn is not over: it waits for {} in {}.",
                               report.waitingFor == report.player ? "you" : report.waitingFor, report.step));
  }
  return news;
}

std::string usageOf(const ShownCommand& command) {
  std::string text = command.name;
  for (const ShownParameter& parameter : command.parameters) {
    if (parameter.isList) {
      text += " [" + parameter.name + "...]";
    } else {
      text += parameter.fallback ? " [" + parameter.name + ']' : " <" + parameter.name + '>';
    }
  }
  return text;
}

std::string meaningOf(const ShownParameter& parameter) {
  std::string text = (parameter.isList ? "a list, each " : "") + kindOfValue(parameter);
  if (!parameter.lowest.empty()) text += " from " + parameter.lowest;
  if (!parameter.highest.empty()) text += " to " + parameter.highest;
  if (parameter.fallback) {
    const bool isNothing = parameter.fallback->empty() || parameter.fallback == "null" || parameter.fallback == "[]";
    text += isNothing ? "; may be left out" : "; " + *parameter.fallback + " if left out";
  }
  return text;
}

std::string listInWords(std::span<const std::string> items, std::string_view conjunction) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), conjunction, items.back());
}

}  // namespace pbml::host
