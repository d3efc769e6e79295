#include "host/frontends/web/api.hpp"

#include <algorithm>
#include <array>

#include "compiler/driver/compile.hpp"
#include "compiler/ide/views/rule_book.hpp"
#include "core/text/decode.hpp"
#include "host/engine/orders/words.hpp"
#include "host/engine/report/wording.hpp"
#include "host/frontends/modules/load.hpp"
#include "host/frontends/status/status_json.hpp"
#include "host/frontends/web/choices_route.hpp"
#include "host/storage/report_formats.hpp"

namespace pbml::web {
namespace {

Response textResponse(std::string_view mediaType, std::string text) {
  return {200, std::string(mediaType) + "; charset=utf-8", std::move(text)};
}

Response jsonResponse(std::invocable<JsonWriter&> auto writeMembers) {
  std::string text;
  JsonWriter json(text);
  json.object([&] { writeMembers(json); });
  return textResponse("application/json", text + '\n');
}

std::string formatWanted(const Call& call, const char* fallback) {
  const auto found = call.request.query.find("format");
  return found == call.request.query.end() ? fallback : found->second;
}

std::optional<int64_t> turnWanted(const Call& call) {
  const auto found = call.request.query.find("turn");
  if (found == call.request.query.end()) return std::nullopt;
  const std::optional<int64_t> turn = host::parseCount(found->second);
  if (!turn) throw storage::NotFound("`turn` must be a number, from 0");
  return turn;
}

Response getStatus(const Call& call) {
  const storage::Status status = call.game.statusSeenBy(call.player);
  return jsonResponse([&](JsonWriter& json) {
    json.member("game", call.game.folder().name());
    json.member("player", call.player);
    json.member("revision", status.head.id);
    json.member("auto", call.timekeeper.isAutomatic());
    json.member("stalled", call.timekeeper.isStalled());
    host::writeStatusMembers(json, status);
  });
}

Response getReport(const Call& call) {
  const std::string name = formatWanted(call, "json");
  const auto* const format = std::ranges::find(storage::kReportFormats, name, &storage::ReportFormat::name);
  if (format == storage::kReportFormats.end()) throw storage::NotFound("`format` must be json, html or text");
  return textResponse(format->mediaType, call.game.reportText(call.player, name, turnWanted(call)));
}

Response getRules(const Call& call) {
  const std::string format = formatWanted(call, "markdown");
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

Response getOrders(const Call& call) {
  std::optional<std::string> text = call.game.submittedOrders(call.player);
  if (text) text = decodeText(*text, Fallback::Windows1252).text;
  return jsonResponse([&](JsonWriter& json) {
    json.member("turn", call.game.entry().turnToOrder());
    json.member("text", text);
  });
}

Response takeOrders(const Call& call, bool checkOnly) {
  storage::Answer answer = call.game.submit(
      {call.request.body, call.player, checkOnly, "web", turnWanted(call), storage::IfEmpty::Withdraw});
  if (!checkOnly) call.timekeeper.noteOrders();
  std::ranges::move(answer.ignored, std::back_inserter(answer.lines));
  return jsonResponse([&](JsonWriter& json) {
    json.member("turn", answer.turn);
    json.member("stored", answer.stored);
    json.member("counts", answer.counts);
    json.member("replaced", answer.replacedEarlier);
    json.key("lines").list(answer.lines, [&](const host::OrderRecord& line) {
      constexpr std::array<std::string_view, 3> kVerdicts = {"warning", "ok", "refused"};
      json.object([&] {
        json.member("line", line.line);
        json.member("text", line.text);
        json.member("verdict", kVerdicts.at(static_cast<size_t>(line.status)));
        json.member("reason", line.reason);
      });
    });
  });
}

constexpr std::array kRoutes = {
    Route{"GET", "/api/status", getStatus},
    Route{"GET", "/api/report", getReport},
    Route{"GET", "/api/rules", getRules},
    Route{"GET", "/api/commands", getCommands},
    Route{"GET", "/api/orders", getOrders},
    Route{"POST", "/api/orders", [](const Call& call) { return takeOrders(call, false); }},
    Route{"POST", "/api/check", [](const Call& call) { return takeOrders(call, true); }},
    Route{"POST", "/api/choices",
          [](const Call& call) { return jsonResponse([&](JsonWriter& json) { writeChoices(json, call); }); }},
};

}  // namespace

std::span<const Route> routes() { return kRoutes; }

Response errorResponse(int status, std::string_view message) {
  Response response = jsonResponse([&](JsonWriter& json) { json.member("error", message); });
  response.status = status;
  return response;
}

}  // namespace pbml::web
