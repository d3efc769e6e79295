#include "host/html/page.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/terminal_text.hpp"
#include "embedded/report_style.hpp"
#include "host/engine/report/groups.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/changes.hpp"
#include "host/html/earlier.hpp"
#include "host/html/map/map.hpp"
#include "host/html/markup.hpp"
#include "host/html/objects.hpp"

namespace pbml::html {
namespace {

constexpr size_t kLongestOrderOnPage = 1'200;

constexpr std::string_view kPageFrame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<main class="report">
{}</main>
</body>
</html>
)";

std::string headerOf(const View& view) {
  const Report& report = view.report();
  const ShownObject* player = report.find(report.playerId);
  std::string header = element("h1", "", escape(host::titleOf(report)));
  header += element("p", "quiet", "Report for " + (player == nullptr ? escape(report.player) : view.badgeOf(*player)));
  for (const std::string& sentence : host::newsOf(report)) header += element("p", "news", escape(sentence));
  return element("header", "", header) + '\n';
}

std::string outcomeOf(const host::OrderRecord& order) {
  constexpr std::array kTags = {R"(<span class="tag">waiting</span>)", R"(<span class="tag good">done</span>)",
                                R"(<span class="tag bad">refused</span>)"};
  std::string words =
      order.line == 0 ? "All your orders" : element("code", "", escape(abbreviate(order.text, kLongestOrderOnPage)));
  if (order.status == host::OrderStatus::Refused) words += element("p", "", escape(order.reason));
  for (const std::string& reply : order.replies) words += element("p", "", escape(reply));
  return fmt::format("<li>{}<div>{}</div></li>\n", kTags[static_cast<size_t>(order.status)], words);
}

std::string ordersSection(const Report& report) {
  std::string items;
  for (const host::OrderRecord& order : report.orders) items += outcomeOf(order);
  return section("Your orders", element("ul", "outcomes", items));
}

std::string messagesSection(const Report& report) {
  const host::Groups<host::Message> groups = host::groupMessages(report);
  std::string body;
  for (const auto& group : groups.all()) {
    std::string items;
    for (const host::Message* message : group.items) {
      items += element("li", isBlock(message->text) ? "block" : "", escape(message->text));
    }
    body += element("h3", "", escape(group.title)) + element("ul", "messages", items);
  }
  return section("Messages", body);
}

std::string commandsSection(const Report& report) {
  std::string items;
  for (const host::ShownCommand& command : report.commands) {
    const std::string subject = command.className == "Player" ? "" : command.className + ": ";
    std::string help = escape(command.doc);
    for (const host::ShownParameter& parameter : command.parameters) {
      help += element("p", "quiet", escape(parameter.name + ": " + host::meaningOf(parameter)));
    }
    items += fmt::format("<dt><code>{}</code></dt><dd>{}</dd>\n", escape(subject + host::usageOf(command)), help);
  }
  std::string standing;
  for (const std::string& order : report.standingOrders)
    standing += element("li", "", element("code", "", escape(order)));
  return section("Standing orders", element("ul", "messages", standing)) +
         element("div", "guide", section("Commands", element("dl", "commands", items)));
}

}  // namespace

std::string reportAsHtml(const host::Report& report, std::string_view earlierJson) {
  const View view(report, readEarlier(earlierJson, report));
  const std::string body = headerOf(view) + mapFigure(view) + ordersSection(report) + messagesSection(report) +
                           changesSection(view) + objectSections(view) + commandsSection(report);
  return fmt::format(kPageFrame, escape(report.player + ": " + host::titleOf(report)), styleSheet(), body);
}

std::string_view styleSheet() { return embedded::reportStyle().front().content; }

}  // namespace pbml::html
