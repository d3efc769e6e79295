#include "host/frontends/engine/engine.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/diagnostics/render.hpp"
#include "host/engine/choices/legal_orders.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/seed.hpp"

namespace pbml::engine {

namespace {

constexpr size_t kMostGames = 100'000;
constexpr size_t kMostPlayers = 10'000;

host::SeatId seatIn(const host::Session& session, const Request& request) {
  const std::string name = request.text("player");
  if (const std::optional<host::SeatId> seat = host::findSeat(session.seats(), name)) return *seat;
  throw BadRequest(fmt::format("the game has no player {}", host::echo(name)));
}

host::OrderSheet sheetIn(const host::Session& session, const Request& request, const char* member) {
  return host::readSheet(fmt::format("{}", fmt::join(request.texts(member), "\n")), session.seats());
}

std::vector<host::Entrant> entrantsIn(const Request& request, host::Strategies& strategies) {
  const std::vector<std::string> names = request.texts("players");
  if (names.size() > kMostPlayers) throw BadRequest(fmt::format("a game may have at most {} players", kMostPlayers));
  std::vector<host::Seat> seats;
  std::vector<host::Entrant> entrants;
  for (const std::string& name : names) {
    seats.push_back({name});
    entrants.push_back({name});
  }
  if (const std::string fault = host::faultOfEntrants(entrants); !fault.empty()) throw BadRequest(fault);
  for (const auto& [name, text] : request.textsByName("bots")) {
    const std::optional<host::SeatId> seat = host::findSeat(seats, name);
    const std::optional<host::Strategy> strategy = host::Strategy::parse(text);
    if (!seat) throw BadRequest(fmt::format("the bot {} must be among `players` too", host::echo(name)));
    if (!strategy) throw BadRequest(host::Strategy::faultOf(text));
    entrants[*seat].bot = true;
    strategies[entrants[*seat].name] = *strategy;
  }
  return entrants;
}

void writeStanding(JsonWriter& json, host::Session& session) {
  std::vector<host::SeatId> awaited = session.waitingFor();
  for (host::SeatId seat = 0; seat < session.seats().size() && !session.isWaiting() && !session.isOver(); ++seat) {
    if (!session.seats()[seat].bot && session.mustOrder(seat)) awaited.push_back(seat);
  }
  json.member("turn", session.game().progress().turn);
  json.memberOrNull("waitingStep", session.waitingStep());
  json.member("asking", session.game().progress().asking);
  json.member("awaited", session.namesOf(awaited));
  json.member("over", session.isOver());
  json.key("winners").list(session.game().progress().winners,
                           [&](vm::Ref winner) { json.value(session.seats()[session.seatOf(winner)].name); });
}

}  // namespace

struct Engine::Operation {
  std::string_view name;
  void (Engine::*run)(const Request&, JsonWriter&);
  std::vector<std::string_view> members;
};

const Engine::Operation& Engine::operationOf(const Request& request) {
  static const std::vector<Operation> kOperations = {{"start", &Engine::start, {"players", "bots", "options", "seed"}},
                                                     {"status", &Engine::status, {"game"}},
                                                     {"legal", &Engine::legal, {"game", "player", "after"}},
                                                     {"submit", &Engine::submit, {"game", "player", "orders"}},
                                                     {"advance", &Engine::advance, {"game"}},
                                                     {"report", &Engine::report, {"game", "player", "format"}},
                                                     {"copy", &Engine::copy, {"game", "seed"}},
                                                     {"drop", &Engine::drop, {"game"}}};
  const std::string name = request.text("op");
  std::vector<std::string_view> names;
  for (const Operation& operation : kOperations) {
    if (operation.name == name) return operation;
    names.push_back(operation.name);
  }
  throw BadRequest(fmt::format("there is no op {}; they are: {}", host::echo(name), fmt::join(names, ", ")));
}

Engine::Engine(std::shared_ptr<const Program> program, host::RulesOptions rules, const vm::GameOptions& options)
    : program_(std::move(program)), rulesOptions_(std::move(rules)), options_(options) {
  options_.console = this;
}

std::string Engine::answer(std::string_view line) {
  std::string id;
  std::string text;
  const auto writeAnswer = [&](bool ok, const auto& writeMembers) {
    text.clear();
    JsonWriter json(text);
    json.object([&] {
      if (!id.empty()) json.key("id").verbatim(id);
      json.member("ok", ok);
      writeMembers(json);
      if (!printed_.empty()) json.member("printed", std::exchange(printed_, {}));
      if (!warnings_.empty()) json.member("warnings", std::exchange(warnings_, {}));
    });
  };
  const auto writeError = [&](std::string_view kind, std::string_view message) {
    writeAnswer(false, [&](JsonWriter& json) {
      json.member("kind", kind);
      json.member("error", message);
    });
  };
  try {
    const Request request(line);
    id = request.id();
    const Operation& operation = operationOf(request);
    request.allowOnly(operation.members);
    writeAnswer(true, [&](JsonWriter& json) { (this->*operation.run)(request, json); });
  } catch (const BadRequest& bad) {
    writeError("request", bad.what());
  } catch (const vm::BadOption& bad) {
    writeError("request", bad.what());
  } catch (const vm::Fault& fault) {
    writeError("rules", textOf(fault.diagnostic()));
  }
  return text + '\n';
}

std::string Engine::textOf(const Diagnostic& diagnostic) const { return renderText(diagnostic, program_->sources); }

std::shared_ptr<const host::Rules> Engine::rulesWith(const vm::OptionValues& values) {
  if (latestRules_ && values == latestValues_) return latestRules_;
  host::RulesOptions options = rulesOptions_;
  for (const auto& [name, value] : values) options.values[name] = value;
  latestRules_ = std::make_shared<const host::Rules>(program_, options);
  latestValues_ = values;
  return latestRules_;
}

Engine::Table& Engine::tableOf(const Request& request) {
  const auto found = tables_.find(request.integer("game"));
  if (found == tables_.end()) throw BadRequest(fmt::format("there is no game {}", request.integer("game")));
  return found->second;
}

void Engine::keep(Table table, JsonWriter& json) {
  if (tables_.size() == kMostGames) throw BadRequest(fmt::format("there are {} games already; drop some", kMostGames));
  json.member("game", latestId_ + 1);
  writeStanding(json, *table.session);
  tables_.emplace(++latestId_, std::move(table));
}

void Engine::start(const Request& request, JsonWriter& json) {
  Table table{rulesWith(request.textsByName("options")), {}, options_};
  const std::vector<host::Entrant> entrants = entrantsIn(request, table.strategies);
  table.options.seed = host::seedFromText(request.has("seed") ? request.text("seed") : "0");
  table.session = std::make_unique<host::Session>(*table.rules, table.options);
  table.session->setUp(entrants);
  keep(std::move(table), json);
}

void Engine::status(const Request& request, JsonWriter& json) { writeStanding(json, *tableOf(request).session); }

void Engine::legal(const Request& request, JsonWriter& json) {
  host::Session& session = *tableOf(request).session;
  host::OrderBuilder builder;
  session.openBuilder(builder, seatIn(session, request), sheetIn(session, request, "after"));
  const host::LegalOrders legal = host::listLegalOrders(builder);
  json.key("orders").list(legal.orders, [&](const host::WrittenOrder& order) { json.value(order.text); });
  json.member("complete", legal.complete);
}

void Engine::submit(const Request& request, JsonWriter& json) {
  Table& table = tableOf(request);
  host::Session& session = *table.session;
  const host::SeatId seat = seatIn(session, request);
  if (!request.has("orders")) throw BadRequest("the request has no `orders`");
  if (session.isOver()) throw BadRequest("the game is over");
  host::OrderSheet sheet = sheetIn(session, request, "orders");
  if (const std::string fault = host::misfit(sheet, session.seats(), seat, session.turnToOrder()); !fault.empty())
    throw BadRequest(fault);
  json.key("lines").list(session.check(seat, sheet), [&](const host::CheckedOrder& line) {
    json.object([&] { host::writeVerdictMembers(json, line); });
  });
  table.sheets[seat] = std::move(sheet);
}

void Engine::advance(const Request& request, JsonWriter& json) {
  Table& table = tableOf(request);
  if (table.session->isOver()) throw BadRequest("the game is over");
  // A run-time error spoils the game in which it happens.
  std::unique_ptr<host::Session> before = table.session->fork(table.options);
  if (!table.bots) table.bots = std::make_unique<host::Bots>(*table.rules, table.strategies, options_.jobs);
  for (const auto& [seat, sheet] : table.sheets) table.session->handIn(seat, sheet);
  try {
    table.session->runTurn(table.bots.get());
    writeStanding(json, *table.session);
  } catch (const vm::Fault&) {
    table.bots.reset();
    table.session = std::move(before);
    throw;
  }
  table.sheets.clear();
  table.bots->takeTranscript();
  for (std::string& notice : table.bots->takeNews()) warnings_.push_back(std::move(notice));
  for (const host::OrderError& error : table.session->orderErrors()) warn(error.diagnostic);
}

void Engine::report(const Request& request, JsonWriter& json) {
  host::Session& session = *tableOf(request).session;
  const std::string format = request.has("format") ? request.text("format") : "json";
  if (format != "json" && format != "text") throw BadRequest("`format` is json or text");
  const host::Report made = host::makeReport(session, seatIn(session, request));
  if (format == "text") return json.member("report", host::reportAsText(made));
  // Within JSON a line feed is only ever layout.
  std::string text = host::reportAsJson(made);
  std::erase(text, '\n');
  json.key("report").verbatim(text);
}

void Engine::copy(const Request& request, JsonWriter& json) {
  const Table& original = tableOf(request);
  Table table{original.rules, original.strategies, original.options, {}, original.sheets};
  if (request.has("seed")) table.options.seed = host::seedFromText(request.text("seed"));
  table.session = original.session->fork(table.options);
  keep(std::move(table), json);
}

void Engine::drop(const Request& request, JsonWriter& /*json*/) {
  tableOf(request);
  tables_.erase(request.integer("game"));
}

}  // namespace pbml::engine
