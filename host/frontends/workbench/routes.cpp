#include "host/frontends/workbench/routes.hpp"

#include <fmt/format.h>

#include "core/text/typed_text.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/web/call.hpp"
#include "host/frontends/workbench/inspector.hpp"
#include "host/frontends/workbench/state_chart.hpp"
#include "host/frontends/workbench/test_text.hpp"

namespace pbml::workbench {

namespace {

void writeVerdict(JsonWriter& json, const Verdict& verdict) {
  json.member("diagnostics", verdict.diagnostics);
  json.member("failed", verdict.failed);
  json.member("isOfChange", verdict.isOfChange);
  json.member("milliseconds", verdict.milliseconds);
  if (!verdict.difference) return json.key("difference").null();
  json.key("difference").object([&] {
    json.member("entry", verdict.difference->entry);
    json.member("id", verdict.difference->id);
    json.member("attribute", verdict.difference->attribute);
    json.member("text", verdict.difference->text);
  });
}

}  // namespace

Routes::Routes(Bench& bench)
    : bench_(bench),
      timeMachine_(bench.game().database(), bench.trial().settings.rules,
                   bench.trial().settings.gameOptions(*bench.game().history().rules(bench.game().entry().rules))) {}

void Routes::noteFailure(const std::exception& failure) {
  const auto* rules = dynamic_cast<const storage::RulesFailure*>(&failure);
  const std::scoped_lock lock(mutex_);
  failure_ = rules == nullptr ? failure.what() : textOf(rules->diagnostics(), rules->sources());
}

void Routes::writeSeats(JsonWriter& json, const storage::Status& status) {
  const host::Strategies strategies = bench_.game().history().strategies();
  json.key("seats").list(status.players, [&](const storage::PlayerStatus& player) {
    const std::string& name = player.seat.name;
    json.object([&] {
      json.member("name", name);
      json.member("token", bench_.game().token(name));
      json.member("playedBy", !player.seat.bot
                                  ? "person"
                                  : (strategies.contains(name) ? strategies.at(name) : host::Strategy()).text());
      json.member("awaited", player.awaited());
    });
  });
}

std::string Routes::state() {
  const storage::Status status = bench_.game().status();
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(headOfFailure_, status.head).isSame(status.head)) failure_.clear();
  std::string text;
  JsonWriter json(text);
  json.object([&] {
    json.member("world", bench_.game().folder().name());
    json.member("revision", std::to_string(status.head.time));
    json.member("over", status.head.over);
    json.member("hasOwnBot", bench_.game().history().rules(status.head.rules)->hasBot());
    json.member("failure", failure_);
    json.key("verdict").object([&] { writeVerdict(json, bench_.verdict()); });
    writeSeats(json, status);
    json.key("entries").list(bench_.game().database().entriesFromTurn(0), [&](const storage::Entry& entry) {
      if (entry.kind == storage::EntryKind::Seat) return;
      json.object([&] {
        json.member("id", entry.id);
        json.member("turn", entry.turn);
        json.member("waitingStep", entry.waitingStep);
      });
    });
    json.key("branches").list(bench_.branches(), [&](const Play& play) {
      json.value(play.empty() ? 0 : play.back().entry.turn);
    });
  });
  return text;
}

web::Response Routes::answer(const web::Request& request) {
  static const std::map<std::string, void (Routes::*)(const web::Query&, JsonWriter&)> kRoutes = {
      {"GET waves", &Routes::waves},     {"GET inspect", &Routes::inspect}, {"GET why", &Routes::why},
      {"GET sources", &Routes::sources}, {"POST run", &Routes::run},        {"POST seat", &Routes::seat},
      {"POST branch", &Routes::branch},  {"POST return", &Routes::goBack},  {"POST test", &Routes::test}};
  const auto route = kRoutes.find(request.method + ' ' + request.path.substr(request.path.rfind('/') + 1));
  if (route == kRoutes.end()) return web::errorResponse(404, "there is no such route");
  try {
    return web::jsonResponse([&](JsonWriter& json) { (this->*route->second)(web::Query(request), json); });
  } catch (const storage::RulesFailure& failure) {
    noteFailure(failure);
    return web::errorResponse(409, failure.what());
  } catch (const std::exception& failure) {
    return web::errorResponse(409, failure.what());
  }
}

Instant Routes::instantOf(const web::Query& query) {
  const std::vector<storage::Entry> entries = bench_.game().database().entriesFromTurn(0);
  const auto entry = std::ranges::find(entries, query.requiredNumber("entry"), &storage::Entry::id);
  if (entry == entries.end()) throw storage::NotFound("the game no longer has that moment");
  return {*entry, host::parseCount(query.text("commit"))};
}

void Routes::waves(const web::Query& query, JsonWriter& json) {
  timeMachine_.writeWaves(json.key("waves"), instantOf(query).entry);
}

void Routes::inspect(const web::Query& query, JsonWriter& json) {
  timeMachine_.visit(instantOf(query), [&](host::Session& session) {
    const std::optional<host::SeatId> seat = host::findSeat(session.seats(), query.text("eyes"));
    const vm::World& world = session.game().world();
    const Look look{seat ? world.find(session.seats()[*seat].playerId) : vm::kNull, query.text("search"),
                    host::parseCount(query.text("id"))};
    writeInspection(json, session.game(), look);
    const vm::Ref object = look.id ? world.find(*look.id) : vm::kNull;
    writeStateChart(json, bench_.compilation(), object == vm::kNull ? kWorldClass : world.classOf(object));
  });
}

void Routes::why(const web::Query& query, JsonWriter& json) {
  json.member("story", timeMachine_.why(instantOf(query), {query.requiredNumber("id"), query.text("attribute")}));
}

void Routes::sources(const web::Query& /*query*/, JsonWriter& json) {
  json.member("root", bench_.compilation().sources.displayRoot);
  json.key("files").object([&] {
    for (const auto& file : bench_.compilation().sources.files) json.member(file->path(), file->text());
  });
}

void Routes::run(const web::Query& /*query*/, JsonWriter& /*json*/) {
  storage::StoredGame& game = bench_.game();
  const storage::Status status = game.status();
  game.passForLate(status);
  game.runTurn(status.head.turnToOrder());
}

void Routes::seat(const web::Query& query, JsonWriter& /*json*/) {
  using Kind = storage::SeatChange::Kind;
  const std::optional<host::Strategy> strategy = host::Strategy::parse(query.text("playedBy"));
  bench_.game().changeSeat({strategy ? Kind::Bot : Kind::Human, query.text("name")}, strategy);
}

void Routes::branch(const web::Query& query, JsonWriter& /*json*/) { bench_.branchAfter(instantOf(query).entry.id); }

void Routes::goBack(const web::Query& query, JsonWriter& /*json*/) {
  bench_.returnTo(static_cast<size_t>(query.requiredNumber("branch")));
}

void Routes::test(const web::Query& query, JsonWriter& json) {
  const std::string code = playAsTest(bench_.game(), cleanLine(query.body()), bench_.trial().settings.rules.values);
  const std::string fault = bench_.faultOfTest(code);
  json.member("code", code);
  json.member("fault", fault);
  json.member("file", fault.empty() ? bench_.saveTest(code).string() : "");
}

}  // namespace pbml::workbench
