#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include <span>
#include "core/text/terminal_text.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/report/groups.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::host {
namespace {

/// Mail programs break longer lines, and what they move to the next line is then no comment but a bad order.
constexpr size_t kMailWidth = 72;

/// Appends one comment that is escaped already, broken at spaces into lines that mail leaves whole.
void appendComment(std::string& text, std::string_view comment, std::string_view mark = "# ") {
  constexpr std::string_view kContinuationMark = "#         ";
  while (true) {
    size_t length = offsetOfCodePoint(comment, kMailWidth - mark.size());
    if (length == comment.size()) break;
    if (const size_t space = comment.rfind(' ', length); space != std::string_view::npos && space > 0) length = space;
    text.append(mark).append(comment.substr(0, length)) += '\n';
    comment.remove_prefix(length + (comment[length] == ' ' ? 1 : 0));
    mark = kContinuationMark;
  }
  text.append(mark).append(comment) += '\n';
}

/// The object may get into the state before the order runs, so the order is offered all the same.
bool lacksStateFor(const ShownObject& object, const ShownCommand& command) {
  if (command.state.empty()) return false;
  const auto state = std::ranges::find(object.attributes, command.state, &ShownAttribute::name);
  return state != object.attributes.end() && !state->isActiveState();
}

void appendOffersTo(std::string& text, const Report& report, const OrderSubject& subject) {
  const std::string lead = subject.address.empty() ? "" : escapeForTerminal(subject.address) + ": ";
  for (const size_t index : subject.commands) {
    const ShownCommand& command = report.commands[index];
    appendComment(text,
                  lead + usageOf(command) +
                      (lacksStateFor(report.at(subject.id), command) ? "  # only once it is " + command.state : ""));
  }
}

void appendOffersToClass(std::string& text, const Report& report, const std::string& className,
                         std::span<const OrderSubject* const> subjects) {
  for (const size_t index : subjects.front()->commands)
    appendComment(text, fmt::format("<{}>: {}", className, usageOf(report.commands[index])));
  constexpr size_t kMostNamed = 12;
  std::string names;
  for (const OrderSubject* subject : subjects.first(std::min(subjects.size(), kMostNamed)))
    names += (names.empty() ? "" : ", ") + escapeForTerminal(subject->address);
  if (subjects.size() > kMostNamed) names += fmt::format(" and {} more", subjects.size() - kMostNamed);
  appendComment(text, fmt::format("<{}> is one of {}", className, names), "#     ");
}

/// A few objects each get lines that are ready to be filled in. Many share theirs.
void appendOffers(std::string& text, const Report& report) {
  constexpr size_t kFew = 3;
  Groups<OrderSubject> classes;
  for (const OrderSubject& subject : report.subjects) classes.add(report.at(subject.id).className, subject);
  for (const auto& group : classes.all()) {
    if (group.items.size() > kFew) {
      appendOffersToClass(text, report, group.title, group.items);
      continue;
    }
    for (const OrderSubject* subject : group.items) appendOffersTo(text, report, *subject);
  }
}

void appendOwnTemplate(std::string& text, std::string_view lines) {
  text += '\n';
  while (!lines.empty()) {
    const size_t length = std::min(lines.find('\n'), lines.size());
    text += escapeForTerminal(lines.substr(0, length)) + '\n';
    lines.remove_prefix(std::min(length + 1, lines.size()));
  }
}

}  // namespace

std::string ordersTemplate(const Report& report, std::string_view token) {
  std::string text = fmt::format("orders {}{}{}\nturn {}\n", escapeForTerminal(report.player), token.empty() ? "" : " ",
                                 token, report.turnToOrder);
  if (report.question)
    appendComment(text += "\n# To answer, take away the # and fill in the brackets.\n",
                  usageOf(report.question->command));
  if (report.orderTemplate) {
    appendOwnTemplate(text, *report.orderTemplate);
    return report.hasOwnNotation ? text : text + "\nend\n";
  }
  if (!report.standingOrders.empty()) text += "\n# These standing orders run again, unless you cancel them:\n";
  for (const std::string& order : report.standingOrders) appendComment(text, escapeForTerminal(order), "#     ");
  if (!report.subjects.empty() || !report.stops.empty()) {
    text += "\n# To give an order, take away its # and fill in the brackets.\n# What is in [ ] may be left out.\n";
  }
  appendOffers(text, report);
  if (!report.stops.empty()) {
    text += "# pass\n# pass until <phase>\n";
    appendComment(text, fmt::format("stops {}", fmt::join(report.stops, " ")));
  }
  text += "\nend\n";
  return text;
}

}  // namespace pbml::host
