#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/text/terminal_text.hpp"
#include "host/engine/report/groups.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/report/text_objects.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::host {
namespace {

constexpr size_t kLongestOrderShown = 1'200;

std::string underlined(std::string_view title, char line) {
  const std::string safe = escapeForTerminal(title);
  return safe + '\n' + std::string(displayWidth(safe), line) + '\n';
}

using Sections = std::vector<std::string>;

void appendSection(Sections& sections, std::string_view title, std::string_view body) {
  if (!body.empty()) sections.push_back(("\n" + underlined(title, '-')).append(body));
}

std::string messagesAsText(const Report& report) {
  const Groups<Message> groups = groupMessages(report);
  std::string text;
  for (const auto& group : groups.all()) {
    if (!group.title.empty())
      text += fmt::format("{}  [{}]\n", text.empty() ? "" : "\n", escapeForTerminal(group.title));
    for (const Message* message : group.items) {
      text += markedLines(message->text, message->text.find('\n') == std::string::npos ? "  - " : "  | ");
    }
  }
  return text;
}

/// The first few of a list of classes.
std::string classesInWords(std::span<const std::string> names) {
  constexpr size_t kMostNamed = 6;
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), kMostNamed)), ", "),
                     names.size() > kMostNamed ? ", ..." : "");
}

/// Equal for classes that are better shown in one table: those that have the same several attributes, as cards do.
std::string likenessOf(const ShownObject& object) {
  constexpr size_t kSeveral = 2;
  std::vector<std::string_view> names;
  for (const ShownAttribute& attribute : object.attributes) {
    if (!attribute.isState && attribute.name != "name") names.emplace_back(attribute.name);
  }
  return names.size() < kSeveral ? object.className : fmt::format("{}", fmt::join(names, " "));
}

void appendByKind(Sections& sections, std::string_view lead, std::span<const ShownObject* const> objects,
                  const Report& report) {
  std::map<std::string, std::string> likenesses;
  std::map<std::string, std::vector<std::string>> classes;
  Groups<ShownObject> groups;
  for (const ShownObject* object : objects) {
    const auto likeness = likenesses.try_emplace(object->className);
    if (likeness.second) {
      likeness.first->second = likenessOf(*object);
      classes[likeness.first->second].push_back(object->className);
    }
    groups.add(likeness.first->second, *object);
  }
  for (const auto& group : groups.all()) {
    appendSection(sections, std::string(lead) + classesInWords(classes[group.title]),
                  objectsAsText(group.items, report));
  }
}

void appendObjects(Sections& sections, const Report& report) {
  const auto those = [&](auto wanted) {
    std::vector<const ShownObject*> found;
    for (const ShownObject& object : report.objects) {
      if (wanted(object)) found.push_back(&object);
    }
    return found;
  };
  const auto append = [&](std::string_view title, const std::vector<const ShownObject*>& objects) {
    if (!objects.empty()) appendSection(sections, title, objectsAsText(objects, report));
  };
  const auto isThing = [](const ShownObject& object) { return object.id != 0 && object.className != "Player"; };
  const auto isOwn = [&](const ShownObject& object) {
    return object.id == report.playerId || object.owner == report.playerId;
  };
  append("The world", those([](const ShownObject& object) { return object.id == 0; }));
  append("You", those([&](const ShownObject& object) { return object.id == report.playerId; }));
  appendByKind(sections, "Yours: ", those([&](const ShownObject& object) { return isThing(object) && isOwn(object); }),
               report);
  append("Other players",
         those([&](const ShownObject& object) { return object.className == "Player" && !isOwn(object); }));
  appendByKind(sections,
               "In sight: ", those([&](const ShownObject& object) { return isThing(object) && !isOwn(object); }),
               report);
}

std::string explanationOf(const ShownCommand& command) {
  std::string text =
      fmt::format("{}  ({}{})\n", usageOf(command), command.step == "priority" ? "with priority" : "in " + command.step,
                  command.state.empty() ? "" : ", while " + command.state);
  if (!command.doc.empty()) text += markedLines(command.doc, "      ");
  for (const ShownParameter& parameter : command.parameters) {
    text += markedLines(parameter.name + ": " + meaningOf(parameter), "      ");
  }
  return text;
}

/// A command that a behavior gives to many classes is explained once.
std::string guideAsText(const Report& report) {
  Groups<ShownCommand> groups;
  for (const ShownCommand& command : report.commands) groups.add(explanationOf(command), command);
  std::string text;
  for (const auto& group : groups.all()) {
    std::vector<std::string> classes;
    for (const ShownCommand* command : group.items) classes.push_back(command->className);
    const bool isPlayers = classes.size() == 1 && classes.front() == "Player";
    text += fmt::format("  * {}{}", isPlayers ? "" : classesInWords(classes) + ": ", group.title);
  }
  return text;
}

/// It may get there before the order runs, so the line is offered all the same.
std::string remarkOnState(const ShownObject& object, const ShownCommand& command) {
  const auto state = std::ranges::find(object.attributes, command.state, &ShownAttribute::name);
  return state == object.attributes.end() || state->value.integer != 0 ? "" : "  # only once it is " + command.state;
}

std::string ordersAsText(std::span<const OrderRecord> orders) {
  size_t digits = 1;
  for (const OrderRecord& order : orders) digits = std::max(digits, std::to_string(order.line).size());
  std::string text;
  for (const OrderRecord& order : orders) {
    constexpr std::array kOutcomes = {"waiting", "done", "REFUSED"};
    const char* const outcome = kOutcomes[static_cast<size_t>(order.status)];
    const std::string lead =
        fmt::format("  {:<7} {:>{}}  ", outcome, order.line == 0 ? "" : std::to_string(order.line), digits);
    const std::string mark = std::string(lead.size(), ' ') + "-> ";
    text += markedLines(order.line == 0 ? "(all your orders)" : abbreviate(order.text, kLongestOrderShown), lead);
    if (order.status == OrderStatus::Refused) text += markedLines(order.reason, mark);
    for (const std::string& reply : order.replies) text += markedLines(reply, mark);
  }
  return text;
}

std::string headingOf(const Report& report) {
  std::string text = underlined(fmt::format("Report for {}: {}", report.player, titleOf(report)), '=');
  for (const std::string& sentence : newsOf(report)) text += '\n' + escapeForTerminal(sentence) + '\n';
  return text;
}

Sections sectionsOf(const Report& report, bool withCommands) {
  Sections sections;
  appendSection(sections, "Your orders", ordersAsText(report.orders));
  appendSection(sections, "Messages", messagesAsText(report));
  appendObjects(sections, report);
  if (withCommands && report.playing && !report.over) appendSection(sections, "Commands", guideAsText(report));
  return sections;
}

}  // namespace

std::string ordersTemplate(const Report& report, std::string_view token) {
  std::string text = fmt::format("orders {}{}{}\nturn {}\n", escapeForTerminal(report.player), token.empty() ? "" : " ",
                                 token, report.turnToOrder);
  if (!report.standingOrders.empty()) text += "\n# These standing orders run again, unless you cancel them:\n";
  for (const std::string& order : report.standingOrders) text += markedLines(order, "#     ");
  if (!report.subjects.empty() || !report.stops.empty()) {
    text += "\n# To give an order, take away its # and fill in the brackets. What is in [ ] may be left out.\n";
  }
  for (const OrderSubject& subject : report.subjects) {
    const std::string lead = subject.address.empty() ? "" : escapeForTerminal(subject.address) + ": ";
    for (const size_t index : subject.commands) {
      const ShownCommand& command = report.commands[index];
      text += fmt::format("# {}{}{}\n", lead, usageOf(command), remarkOnState(*report.find(subject.id), command));
    }
  }
  if (!report.stops.empty()) {
    text += fmt::format("# pass\n# pass until <phase>\n# stops {}\n", fmt::join(report.stops, " "));
  }
  return text + "\nend\n";
}

std::string reportAsText(const Report& report, std::string_view token) {
  Sections sections = sectionsOf(report, true);
  if (report.playing && !report.over) appendSection(sections, "Send this back", ordersTemplate(report, token));
  return fmt::format("{}{}", headingOf(report), fmt::join(sections, ""));
}

std::string reportForPrompt(const Report& report, bool withCommands) {
  const Sections sections = sectionsOf(report, withCommands);
  return fmt::format("{}\n{}\n", fmt::join(sections.rbegin(), sections.rend(), ""), headingOf(report));
}

}  // namespace pbml::host
