#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <fmt/ranges.h>
#include <span>
#include "core/text/terminal_text.hpp"
#include "host/engine/report/groups.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/report/text_section.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::host {
namespace {

constexpr size_t kLongestOrderShown = 1'200;

std::string messagesAsText(const Report& report) {
  const Groups<Message> groups = groupMessages(report);
  std::string text;
  for (const auto& group : groups.all()) {
    if (!group.title.empty()) {
      text += fmt::format("{}  [{}]\n", text.empty() ? "" : "\n", escapeForTerminal(group.title));
    }
    bool followsBlock = false;
    for (const Message* message : group.items) {
      // Every line of a block has the same mark, so only an empty line can part two of them.
      const bool isBlock = message->text.find('\n') != std::string::npos;
      if (std::exchange(followsBlock, isBlock) && isBlock) text += '\n';
      text += markedLines(message->text, isBlock ? "  | " : "  - ");
    }
  }
  return text;
}

/// Names the first few of a list of classes.
std::string classesInWords(std::span<const std::string_view> names) {
  constexpr size_t kMostNamed = 6;
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), kMostNamed)), ", "),
                     names.size() > kMostNamed ? ", ..." : "");
}

/// Gives the same key to classes that are better shown in one table: those with the same several attributes.
std::string likenessOf(const ShownObject& object) {
  constexpr size_t kSeveral = 2;
  std::vector<std::string_view> names;
  for (const ShownAttribute& attribute : object.attributes) {
    if (!attribute.isState() && !attribute.unlisted && attribute.name != "name") names.emplace_back(attribute.name);
  }
  return names.size() < kSeveral ? std::string(object.className) : fmt::format("{}", fmt::join(names, " "));
}

void addTablesByKind(std::vector<Section>& sections, std::string_view lead, ShownObjects objects) {
  std::map<std::string_view, std::string> likenesses;
  std::map<std::string, std::vector<std::string_view>> classes;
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
    sections.push_back({.heading = std::string(lead) + classesInWords(classes[group.title]), .objects = group.items});
  }
}

/// The standard listing of objects.
std::vector<Section> sectionsOfObjects(const Report& report) {
  Section world{.heading = "The world", .layout = Layout::Cards};
  Section you{.heading = "You", .layout = Layout::Cards};
  Section rivals{.heading = "Other players"};
  std::vector<const ShownObject*> own;
  std::vector<const ShownObject*> others;
  for (const ShownObject& object : report.objects) {
    if (object.id == kWorldId) {
      world.objects.push_back(&object);
    } else if (object.isPlayer()) {
      (object.id == report.playerId ? you : rivals).objects.push_back(&object);
    } else {
      (object.owner == report.playerId ? own : others).push_back(&object);
    }
  }
  std::vector<Section> sections = {world, you};
  addTablesByKind(sections, "Yours: ", own);
  sections.push_back(std::move(rivals));
  addTablesByKind(sections, "In sight: ", others);
  return sections;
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
    std::vector<std::string_view> classes;
    for (const ShownCommand* command : group.items) classes.emplace_back(command->className);
    const bool isPlayers = classes.size() == 1 && classes.front() == "Player";
    text += fmt::format("  * {}{}", isPlayers ? "" : classesInWords(classes) + ": ", group.title);
  }
  return text;
}

std::string ordersAsText(std::span<const OrderRecord> orders) {
  size_t digits = 1;
  for (const OrderRecord& order : orders) digits = std::max(digits, std::to_string(order.line).size());
  constexpr std::array<std::string_view, 3> kOutcomes = {"  waiting ", "  done    ", "  REFUSED "};
  const std::string indent(kOutcomes.front().size() + digits + 2, ' ');
  const std::string firstMark = indent + "-> ";
  const std::string laterMark = indent + " | ";
  std::string text;
  for (const OrderRecord& order : orders) {
    const std::string_view outcome = kOutcomes[static_cast<size_t>(order.status)];
    const std::string number = order.line == 0 ? "" : std::to_string(order.line);
    const std::string lead = std::string(outcome).append(digits - number.size(), ' ') + number + "  ";
    const auto appendAnswer = [&](std::string_view answer) { text += markedLines(answer, firstMark, laterMark); };
    text += markedLines(order.line == 0 ? "(all your orders)" : abbreviate(order.text, kLongestOrderShown), lead);
    if (order.status == OrderStatus::Refused) appendAnswer(order.reason);
    for (const std::string& reply : order.replies) appendAnswer(reply);
  }
  return text;
}

std::string headingOf(const Report& report) {
  std::string text = underlined(fmt::format("Report for {}: {}", report.player, titleOf(report)), '=');
  for (const std::string& sentence : newsOf(report)) text += '\n' + escapeForTerminal(sentence) + '\n';
  return text;
}

/// Some of the texts may be empty.
std::vector<std::string> textsOfSections(const Report& report, bool withCommands) {
  std::vector<std::string> texts;
  texts.push_back(underHeading("Your orders", ordersAsText(report.orders)));
  texts.push_back(underHeading("Messages", messagesAsText(report)));
  for (const Section& section : report.sections ? *report.sections : sectionsOfObjects(report))
    texts.push_back(sectionAsText(section, report));
  if (withCommands && report.playing && !report.over) texts.push_back(underHeading("Commands", guideAsText(report)));
  return texts;
}

}  // namespace

std::string reportAsText(const Report& report, std::string_view token) {
  std::string text = headingOf(report);
  for (const std::string& section : textsOfSections(report, true)) text += section;
  if (report.playing && !report.over) text += underHeading("Send this back", ordersTemplate(report, token));
  return text;
}

std::string reportForPrompt(const Report& report, bool withCommands) {
  const std::vector<std::string> texts = textsOfSections(report, withCommands);
  return fmt::format("{}\n{}\n", fmt::join(texts.rbegin(), texts.rend(), ""), headingOf(report));
}

}  // namespace pbml::host
