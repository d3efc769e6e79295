#include "host/html/page.hpp"

#include <fmt/core.h>

#include <vector>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "embedded/report_style.hpp"
#include "host/engine/report/groups.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/changes.hpp"
#include "host/html/map/map.hpp"
#include "host/html/map/placement.hpp"
#include "host/html/markup.hpp"
#include "host/html/section.hpp"

namespace pbml::html {
namespace {

constexpr size_t kLongestOrderOnPage = 1'200;

constexpr std::string_view kPageFrame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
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

Markup headerOf(const View& view) {
  const Report& report = view.report();
  const ShownObject* player = report.find(report.playerId);
  Markup header = markup(R"(<h1>{}</h1><p class="quiet">Report for {}</p>)", host::titleOf(report),
                         player == nullptr ? escape(report.player) : view.badgeOf(*player));
  for (const std::string& sentence : host::newsOf(report)) header += element("p", "news", escape(sentence));
  return element("header", "", header) + "\n";
}

Markup tagOf(host::OrderStatus status) {
  if (status == host::OrderStatus::Waiting) return markup(R"(<span class="tag">waiting</span>)");
  // An order that ran may still have come to nothing, as only its replies can tell.
  if (status == host::OrderStatus::Accepted) return markup(R"(<span class="tag">ran</span>)");
  return markup(R"(<span class="tag bad">refused</span>)");
}

Markup ordersSection(const Report& report) {
  Markup items;
  for (const host::OrderRecord& order : report.orders) {
    Markup words = order.line == 0 ? markup("All your orders")
                                   : element("code", "", escape(abbreviate(order.text, kLongestOrderOnPage)));
    if (order.status == host::OrderStatus::Refused) words += element("p", "", escape(order.reason));
    for (const std::string& reply : order.replies) words += element("p", "", escape(reply));
    items.add("<li>{}<div>{}</div></li>\n", tagOf(order.status), words);
  }
  return titledPart("Your orders", element("ul", "outcomes", items), "orders");
}

Markup messagesSection(const Report& report) {
  const host::Groups<host::Message> groups = host::groupMessages(report);
  Markup body;
  for (const auto& group : groups.all()) {
    Markup items;
    for (const host::Message* message : group.items) {
      items += element("li", isBlock(message->text) ? "block" : "", escape(message->text));
    }
    body += element("h3", "", escape(group.title)) + element("ul", "messages", items);
  }
  return titledPart("Messages", body, "messages");
}

/// Gives a card for one object, if the player sees it, and then a table for each class.
host::Section sectionOfClasses(std::string heading, const ShownObject* first,
                               const host::Groups<ShownObject>& classes) {
  host::Section section{.heading = std::move(heading), .layout = host::Layout::Cards};
  if (first != nullptr) section.objects.push_back(first);
  for (const auto& group : classes.all()) section.sections.push_back({.heading = group.title, .objects = group.items});
  return section;
}

/// The standard listing of objects.
std::vector<host::Section> sectionsOfObjects(const Report& report) {
  host::Groups<ShownObject> own;
  host::Groups<ShownObject> others;
  for (const ShownObject& object : report.objects) {
    if (object.id == report.playerId || object.id == host::kWorldId) continue;
    (object.owner == report.playerId ? own : others).add(object.className, object);
  }
  return {sectionOfClasses("Yours", report.find(report.playerId), own),
          sectionOfClasses("In sight", report.find(host::kWorldId), others)};
}

Markup commandsSection(const Report& report) {
  Markup items;
  for (const host::ShownCommand& command : report.commands) {
    const std::string subject = command.className == "Player" ? "" : command.className + ": ";
    Markup help = escape(command.doc);
    for (const host::ShownParameter& parameter : command.parameters) {
      help.add(R"(<p class="quiet">{}: {}</p>)", parameter.name, host::meaningOf(parameter));
    }
    items.add("<dt><code>{}{}</code></dt><dd>{}</dd>\n", subject, host::usageOf(command), help);
  }
  Markup standing;
  for (const std::string& order : report.standingOrders) standing.add("<li><code>{}</code></li>", order);
  return titledPart("Standing orders", element("ul", "messages", standing), "standing") +
         element("div", "guide", titledPart("Commands", element("dl", "commands", items)));
}

}  // namespace

std::string reportAsHtml(const host::Report& report, const host::Sight* earlier, const Backdrop* backdrop) {
  const View view(report, earlier, backdrop);
  Markup body =
      headerOf(view) + mapFigure(view) + ordersSection(report) + messagesSection(report) + changesSection(view);
  for (const host::Section& section : report.sections ? *report.sections : sectionsOfObjects(report))
    body += sectionAsHtml(section, view);
  body += commandsSection(report);
  // The style sheet is the one part of the page that is neither markup nor text.
  return fmt::format(kPageFrame, escape(report.player + ": " + host::titleOf(report)).html(), styleSheet(),
                     body.html());
}

std::string detailsAsHtml(const host::Report& report, const host::ShownObject& object) {
  constexpr size_t kMostShown = 30;
  std::vector<const ShownObject*> objects = {&object};
  if (const std::optional<Point> point = pointOf(object, report)) {
    for (const ShownObject& other : report.objects) {
      if (objects.size() < kMostShown && &other != &object && pointOf(other, report) == point)
        objects.push_back(&other);
    }
  }
  return cardsAsHtml(objects, View(report, nullptr)).take();
}

std::string_view styleSheet() { return embedded::reportStyle().front().content; }

}  // namespace pbml::html
