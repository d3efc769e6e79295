#include "host/frontends/web/api.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "compiler/driver/compile.hpp"
#include "compiler/ide/views/rule_book.hpp"
#include "core/text/decode.hpp"
#include "host/engine/orders/words.hpp"
#include "host/engine/report/wording.hpp"
#include "host/frontends/modules/load.hpp"
#include "host/storage/report_formats.hpp"

namespace pbml::web {
namespace {

using ApiJson = nlohmann::ordered_json;

Response textResponse(std::string_view mediaType, std::string text) {
  return {200, std::string(mediaType) + "; charset=utf-8", std::move(text)};
}

Response jsonResponse(const ApiJson& json) {
  return textResponse("application/json", json.dump(-1, ' ', false, ApiJson::error_handler_t::replace) + '\n');
}

template <typename Value>
ApiJson valueOrNull(const std::optional<Value>& value) {
  return value ? ApiJson(*value) : ApiJson();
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
  const storage::Status status = call.game.status();
  const storage::Entry& head = status.head;
  ApiJson players = ApiJson::array();
  for (const storage::PlayerStatus& player : status.players) {
    players.push_back({{"name", player.seat.name},
                       {"bot", player.seat.bot},
                       {"playing", player.seat.playing},
                       {"hasOrders", player.hasOrders},
                       {"winner", player.seat.winner}});
  }
  const std::optional<std::chrono::seconds> deadline = call.timekeeper.deadline(head);
  return jsonResponse({{"game", call.game.folder().name()},
                       {"player", call.player},
                       {"revision", head.id},
                       {"turn", head.turn},
                       {"turnName", head.turnName},
                       {"turnToOrder", head.turnToOrder()},
                       {"waitingStep", head.waiting() ? ApiJson(head.waitingStep) : ApiJson()},
                       {"over", head.over},
                       {"auto", call.timekeeper.isAutomatic()},
                       {"deadline", deadline ? ApiJson(deadline->count()) : ApiJson()},
                       {"stalled", call.timekeeper.isStalled()},
                       {"awaited", status.awaited()},
                       {"players", std::move(players)}});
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
  std::string book = writeRuleBook(*compilation.model, call.game.folder().name());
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
    choices.push_back(object.name.empty() || object.hasNamesake ? std::to_string(object.id) : object.name);
  }
  return choices;
}

ApiJson jsonOfCommand(const host::ShownCommand& command, const host::Report& report, const Program& program) {
  ApiJson parameters = ApiJson::array();
  for (const host::ShownParameter& parameter : command.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"type", parameter.type},
                          {"list", parameter.isList},
                          {"default", valueOrNull(parameter.fallback)},
                          {"help", host::meaningOf(parameter)},
                          {"choices", choicesFor(parameter, report, program)}});
  }
  return {{"name", command.name},
          {"usage", host::usageOf(command)},
          {"help", command.doc},
          {"step", command.step},
          {"state", command.state.empty() ? ApiJson() : ApiJson(command.state)},
          {"parameters", std::move(parameters)}};
}

Response getCommands(const Call& call) {
  const host::Report report = call.game.report(call.player);
  const std::shared_ptr<const host::Rules> rules = call.game.history().rules(call.game.entry().rules);
  ApiJson commands = ApiJson::array();
  for (const host::ShownCommand& command : report.commands) {
    commands.push_back(jsonOfCommand(command, report, rules->program()));
  }
  ApiJson subjects = ApiJson::array();
  for (const host::OrderSubject& subject : report.subjects) {
    const host::ShownObject& object = *report.find(subject.id);
    subjects.push_back({{"id", subject.id},
                        {"class", object.className},
                        {"label", host::labelOf(object)},
                        {"address", subject.address},
                        {"commands", subject.commands}});
  }
  return jsonResponse({{"subjects", std::move(subjects)}, {"commands", std::move(commands)}});
}

Response getOrders(const Call& call) {
  std::optional<std::string> text = call.game.submittedOrders(call.player);
  if (text) text = decodeText(*text, Fallback::Windows1252).text;
  return jsonResponse({{"turn", call.game.entry().turnToOrder()}, {"text", valueOrNull(text)}});
}

Response takeOrders(const Call& call, bool checkOnly) {
  const storage::Answer answer = call.game.submit({call.request.body, call.player, checkOnly, "web", turnWanted(call)});
  if (!checkOnly) call.timekeeper.noteOrders();
  ApiJson lines = ApiJson::array();
  const auto append = [&](const host::OrderRecord& line) {
    constexpr std::array kVerdicts = {"warning", "ok", "refused"};
    lines.push_back({{"line", line.line},
                     {"text", line.text},
                     {"verdict", kVerdicts[static_cast<size_t>(line.status)]},
                     {"reason", line.reason}});
  };
  std::ranges::for_each(answer.lines, append);
  std::ranges::for_each(answer.ignored, append);
  return jsonResponse({{"turn", answer.turn},
                       {"stored", !checkOnly},
                       {"replaced", answer.replacedEarlier},
                       {"lines", std::move(lines)}});
}

constexpr std::array kRoutes = {
    Route{"GET", "/api/status", getStatus},
    Route{"GET", "/api/report", getReport},
    Route{"GET", "/api/rules", getRules},
    Route{"GET", "/api/commands", getCommands},
    Route{"GET", "/api/orders", getOrders},
    Route{"POST", "/api/orders", [](const Call& call) { return takeOrders(call, false); }},
    Route{"POST", "/api/check", [](const Call& call) { return takeOrders(call, true); }},
};

}  // namespace

std::span<const Route> routes() { return kRoutes; }

Response errorResponse(int status, std::string_view message) {
  Response response = jsonResponse({{"error", message}});
  response.status = status;
  return response;
}

}  // namespace pbml::web
