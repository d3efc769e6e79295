#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "core/text/terminal_text.hpp"
#include "host/report/render.hpp"
#include "host/report/text_objects.hpp"
#include "host/report/wording.hpp"

namespace pbml::host {
namespace {

constexpr size_t kLongestOrderShown = 1'200;

std::string underlined(std::string_view title, char line) {
  const std::string safe = escapeForTerminal(title);
  return safe + '\n' + std::string(displayWidth(safe), line) + '\n';
}

void appendSection(std::string& text, std::string_view title, std::string_view body) {
  if (!body.empty()) text.append("\n").append(underlined(title, '-')).append(body);
}

/// Items in groups, which are in the order in which they first appear.
template <typename Item>
class Groups {
 public:
  struct Group {
    std::string title;
    std::vector<const Item*> items;
  };

  void add(const std::string& title, const Item& item) {
    const auto place = places_.try_emplace(title, groups_.size());
    if (place.second) groups_.push_back({title, {}});
    groups_[place.first->second].items.push_back(&item);
  }
  const std::vector<Group>& all() const { return groups_; }

 private:
  std::map<std::string, size_t> places_;
  std::vector<Group> groups_;
};

std::string messagesAsText(const Report& report) {
  Groups<Message> groups;
  for (const Message& message : report.messages) {
    if (message.heading.empty()) groups.add("", message);
  }
  for (const Message& message : report.messages) {
    if (!message.heading.empty()) groups.add(message.heading, message);
  }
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

void appendObjects(std::string& text, const Report& report) {
  Groups<ShownObject> own;
  Groups<ShownObject> others;
  for (const ShownObject& object : report.objects) {
    if (object.id == report.playerId) {
      own.add("You", object);
    } else if (object.owner == report.playerId) {
      own.add("Yours: " + object.className, object);
    } else if (object.id == 0) {
      own.add("The world", object);
    } else {
      others.add(object.className == "Player" ? "Other players" : "In sight: " + object.className, object);
    }
  }
  for (const auto& group : own.all()) appendSection(text, group.title, objectsAsText(group.items, report));
  for (const auto& group : others.all()) appendSection(text, group.title, objectsAsText(group.items, report));
}

void appendGuide(std::string& text, const ShownCommand& command) {
  text += fmt::format("  * {}{}  ({}{})\n", command.className == "Player" ? "" : command.className + ": ",
                      usageOf(command), command.step == "priority" ? "with priority" : "in " + command.step,
                      command.state.empty() ? "" : ", while " + command.state);
  if (!command.doc.empty()) text += markedLines(command.doc, "      ");
  for (const ShownParameter& parameter : command.parameters) {
    text += markedLines(parameter.name + ": " + meaningOf(parameter), "      ");
  }
}

std::string guideAsText(const Report& report) {
  std::string text;
  for (const ShownCommand& command : report.commands) appendGuide(text, command);
  return text;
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
    for (const size_t command : subject.commands)
      text += fmt::format("# {}{}\n", lead, usageOf(report.commands[command]));
  }
  if (!report.stops.empty())
    text += fmt::format("# pass\n# pass until <phase>\n# stops {}\n", fmt::join(report.stops, " "));
  return text + "\nend\n";
}

std::string reportAsText(const Report& report, std::string_view token) {
  std::string text = underlined(fmt::format("Report for {}: {}", report.player, titleOf(report)), '=');
  for (const std::string& sentence : newsOf(report)) text += '\n' + escapeForTerminal(sentence) + '\n';
  appendSection(text, "Your orders", ordersAsText(report.orders));
  appendSection(text, "Messages", messagesAsText(report));
  appendObjects(text, report);
  if (report.playing && !report.over) {
    appendSection(text, "Commands", guideAsText(report));
    appendSection(text, "Send this back", ordersTemplate(report, token));
  }
  return text;
}

}  // namespace pbml::host
