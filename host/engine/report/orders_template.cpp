#include <fmt/format.h>

#include <algorithm>

#include "core/text/terminal_text.hpp"
#include "core/text/utf8.hpp"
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

void appendOffers(std::string& text, const Report& report) {
  std::vector<std::string> usages;
  usages.reserve(report.commands.size());
  for (const ShownCommand& command : report.commands) usages.push_back(usageOf(command));
  std::string offer;
  for (const OrderSubject& subject : report.subjects) {
    const std::string lead = subject.address.empty() ? "" : escapeForTerminal(subject.address) + ": ";
    const ShownObject& object = report.at(subject.id);
    for (const size_t index : subject.commands) {
      const ShownCommand& command = report.commands[index];
      offer.assign(lead).append(usages[index]);
      if (lacksStateFor(object, command)) offer.append("  # only once it is ").append(command.state);
      appendComment(text, offer);
    }
  }
}

}  // namespace

std::string ordersTemplate(const Report& report, std::string_view token) {
  std::string text = fmt::format("orders {}{}{}\nturn {}\n", escapeForTerminal(report.player), token.empty() ? "" : " ",
                                 token, report.turnToOrder);
  if (report.question)
    appendComment(text += "\n# To answer, take away the # and fill in the brackets.\n",
                  usageOf(report.question->command));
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
