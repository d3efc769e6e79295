#include "host/frontends/web/api.hpp"

#include <algorithm>
#include <array>

#include "compiler/driver/compile.hpp"
#include "compiler/ide/views/rule_book.hpp"
#include "core/text/decode.hpp"
#include "host/engine/report/wording.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/modules/load.hpp"
#include "host/frontends/web/choices_route.hpp"
#include "host/frontends/web/message_routes.hpp"
#include "host/frontends/web/orders_routes.hpp"
#include "host/frontends/web/status_routes.hpp"
#include "host/html/page.hpp"
#include "host/storage/report_formats.hpp"

namespace pbml::web {
namespace {

Response getReport(const Call& call) {
  const std::string name = call.query().parameter("format").value_or("json");
  const auto* const format = std::ranges::find(storage::kReportFormats, name, &storage::ReportFormat::name);
  if (format == storage::kReportFormats.end()) throw storage::NotFound("`format` must be json, html or text");
  return textResponse(format->mediaType, call.game.reportText(call.player, name, call.query().number("turn")));
}

Response getRules(const Call& call) {
  const std::string format = call.query().parameter("format").value_or("markdown");
  if (format != "markdown" && format != "html") throw storage::NotFound("`format` must be markdown or html");
  WorldFiles files = call.game.database().rules(call.game.entry().rules);
  const Compilation compilation = compile(files, {.checkOnly = true});
  if (compilation.hasErrors()) {
    throw storage::RulesFailure(storage::RulesFailure::Stage::Compiling, compilation.diagnostics, compilation.sources);
  }
  std::string book = writeRuleBook(*compilation.model, files, call.game.folder().name());
  if (format == "markdown") return textResponse("text/markdown", std::move(book));
  return textResponse("text/html", host::loadModule<WebModule>().markdownToHtml(book));
}

/// What may be typed for a parameter, where the possibilities can be listed.
std::vector<std::string> choicesFor(const host::ShownParameter& parameter, const host::Report& report,
                                    const Program& program) {
  constexpr size_t kMostChoices = 1'000;
  if (parameter.type == "boolean") return {"yes", "no"};
  std::vector<std::string> choices = parameter.choices;
  const auto type = std::ranges::find(program.objectTypes, parameter.type, &ObjectType::name);
  if (type == program.objectTypes.end()) return choices;
  for (const host::ShownObject& object : report.objects) {
    const auto isOfClass = [&](ClassId id) { return program.classes[id].name == object.className; };
    if (choices.size() == kMostChoices || std::ranges::none_of(type->classes, isOfClass)) continue;
    choices.push_back(object.name.empty() || object.hasNamesake ? std::to_string(object.id) : std::string(object.name));
  }
  return choices;
}

void writeCommand(JsonWriter& json, const host::ShownCommand& command, const host::Report& report,
                  const Program& program) {
  json.member("name", command.name);
  json.member("usage", host::usageOf(command));
  json.member("help", command.doc);
  json.member("step", command.step);
  json.memberOrNull("state", command.state);
  json.key("parameters").list(command.parameters, [&](const host::ShownParameter& parameter) {
    json.object([&] {
      json.member("name", parameter.name);
      json.member("type", parameter.type);
      json.member("list", parameter.isList);
      json.member("default", parameter.fallback);
      json.member("help", host::meaningOf(parameter));
      json.member("choices", choicesFor(parameter, report, program));
    });
  });
}

Response getCommands(const Call& call) {
  const host::Report report = call.game.report(call.player);
  const std::shared_ptr<const host::Rules> rules = call.game.history().rules(call.game.entry().rules);
  return jsonResponse([&](JsonWriter& json) {
    json.key("subjects").list(report.subjects, [&](const host::OrderSubject& subject) {
      const host::ShownObject& object = report.at(subject.id);
      json.object([&] {
        json.member("id", subject.id);
        json.member("class", object.className);
        json.member("label", host::labelOf(object));
        json.member("address", subject.address);
        json.member("commands", subject.commands);
      });
    });
    json.key("commands").list(report.commands, [&](const host::ShownCommand& command) {
      json.object([&] { writeCommand(json, command, report, rules->program()); });
    });
  });
}

Response getDetails(const Call& call) {
  const host::Report report = call.game.report(call.player, call.query().number("turn"));
  const host::ShownObject* object = report.find(call.query().number("id").value_or(-1));
  if (object == nullptr) throw storage::NotFound("you know of no object with that `id`");
  return textResponse("text/html", html::detailsAsHtml(report, *object));
}

constexpr std::array kRoutes = {
    Route{"GET", "/api/status", getStatus},     Route{"GET", "/api/report", getReport},
    Route{"GET", "/api/rules", getRules},       Route{"GET", "/api/commands", getCommands},
    Route{"GET", "/api/orders", getOrders},     Route{"POST", "/api/orders", postOrders},
    Route{"POST", "/api/check", postCheck},     Route{"POST", "/api/choices", postChoices},
    Route{"GET", "/api/desk", getDesk},         Route{"GET", "/api/details", getDetails},
    Route{"GET", "/api/messages", getMessages}, Route{"POST", "/api/messages", postMessage},
};

}  // namespace

std::span<const Route> routes() { return kRoutes; }

}  // namespace pbml::web
