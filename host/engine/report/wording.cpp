#include "host/engine/report/wording.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include "core/text/format_float.hpp"

namespace pbml::host {
namespace {

void appendNumber(std::string& text, int64_t number) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

void appendItems(std::string& text, const ShownValue& whole, const Sight& sight) {
  using Kind = ShownValue::Kind;
  for (size_t index = 0; index < whole.items.size(); ++index) {
    if (index > 0) text += whole.kind != Kind::List && index % 2 == 1 ? ": " : ", ";
    const ShownValue& item = whole.items[index];
    if (item.kind == Kind::Struct) {
      appendWords(text += '(', item, sight);
      text += ')';
    } else if (item.kind == Kind::List || item.kind == Kind::Map) {
      appendItems(text += '[', item, sight);
      text += ']';
    } else {
      appendWords(text, item, sight);
    }
  }
}

std::string kindOfValue(const ShownParameter& parameter) {
  constexpr size_t kMostChoices = 20;
  if (parameter.hasDomain)
    return fmt::format("any {} that the rules allow at the time", parameter.type == "int"      ? "number"
                                                                  : parameter.type == "string" ? "text"
                                                                                               : parameter.type);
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

std::string questionInWords(const ShownQuestion& question) {
  std::string text = question.command.doc;
  std::ranges::replace(text, '\n', ' ');
  text = fmt::format("You are asked{}{}{} Answer with `{}`", text.empty() ? "" : ": ", text,
                     text.empty() ? " a question." : "", usageOf(question.command));
  if (question.choices.empty()) return text + '.';
  if (!question.count) return fmt::format("{}, choosing {}.", text, listInWords(question.choices, "or"));
  const auto [least, most] = *question.count;
  return fmt::format("{}, choosing {} of {}.", text,
                     least == most ? std::to_string(most) : fmt::format("{} to {}", least, most),
                     listInWords(question.choices, "and"));
}

}  // namespace

std::string labelOf(const ShownObject& object) {
  std::string text;
  appendLabel(text, object);
  return text;
}

void appendLabel(std::string& text, const ShownObject& object) {
  if (object.name.empty()) return appendNumber(text.append(object.className) += ' ', object.id);
  text += object.name;
  if (!object.hasNamesake) return;
  appendNumber(text += " (", object.id);
  text += ')';
}

std::string wordsFor(const ShownValue& value, const Sight& sight) {
  std::string text;
  appendWords(text, value, sight);
  return text;
}

void appendWords(std::string& text, const ShownValue& value, const Sight& sight) {
  using Kind = ShownValue::Kind;
  switch (value.kind) {
    case Kind::Null: text += '-'; break;
    case Kind::Int: appendNumber(text, value.integer); break;
    case Kind::Float: text += formatFloat(value.real); break;
    case Kind::Boolean: text += value.integer != 0 ? "yes" : "no"; break;
    case Kind::String:
    case Kind::Enum: text += value.text; break;
    case Kind::Object: appendLabel(text, sight.at(value.integer)); break;
    case Kind::List:
    case Kind::Map:
    case Kind::Struct:
      if (value.items.empty()) text += '-';
      appendItems(text, value, sight);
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
  if (!report.waitingForAll.empty()) {
    std::vector<std::string> names = report.waitingForAll;
    std::ranges::replace(names, report.player, std::string("you"));
    news.push_back(fmt::format("The turn is not over: it waits for {} in {}.", listInWords(names, "and"), report.step));
  }
  if (report.viewFailed)
    news.emplace_back("The game could not lay out all of this report in its own way; the host has the details.");
  if (!report.prompt.empty()) news.push_back(report.prompt);
  if (report.question) news.push_back(questionInWords(*report.question));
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
