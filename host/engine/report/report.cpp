#include "host/engine/report/report.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <algorithm>
#include "core/library/hooks.hpp"
#include "host/engine/knowledge/observe.hpp"
#include "host/engine/report/own_report.hpp"
#include "host/engine/report/subjects.hpp"
#include "host/engine/session/session.hpp"
#include "host/engine/state/stage_clock.hpp"
#include "vm/value/fault.hpp"

namespace pbml::host {
namespace {

void describeProgress(Session& session, Report& report) {
  const vm::Progress& progress = session.game().progress();
  report.turnName = session.turnName();
  report.turnToOrder = session.turnToOrder();
  report.over = session.isOver();
  if (report.over) {
    for (const vm::Ref winner : progress.winners)
      report.winners.push_back(session.seats()[session.seatOf(winner)].name);
  }
  report.waitingForAll = session.namesOf(session.waitingFor());
  report.step = session.waitingStep();
}

void describeSeat(const Session& session, const Seat& seat, Report& report) {
  report.player = seat.name;
  for (const Message& message : session.state().messages) {
    if (message.playerId == 0 || message.playerId == seat.playerId) report.messages.push_back(message);
  }
  report.orders = seat.orders;
  for (const OrderRecord& record : seat.standing) report.standingOrders.push_back(record.order());
  if (session.rules().vocabulary().hasPriority()) {
    report.stops = seat.stops.value_or(std::vector<std::string>{"all"});
    if (report.stops.empty()) report.stops = {"none"};
  }
}

}  // namespace

std::string Report::waitingFor() const {
  if (waitingForAll.empty()) return {};
  return std::ranges::find(waitingForAll, player) == waitingForAll.end() ? waitingForAll.front() : player;
}

Report makeReport(Session& session, SeatId seat) {
  const StageClock::During stage(Stage::Reports);
  Report report;
  describeProgress(session, report);
  describeSeat(session, session.seats()[seat], report);
  report.playerId = session.game().world().numberOf(session.player(seat));
  report.playing = session.isPlaying(seat);
  report.hasOwnNotation = session.rules().vocabulary().hook(Hook::RewriteOrders) != nullptr;
  try {
    static_cast<Sight&>(report) = session.sightOf(seat);
    report.question = showQuestion(session, seat);
  } catch (vm::Fault& fault) {
    fault.diagnostic().notes.push_back({{}, fmt::format("while making {}'s report", report.player)});
    throw;
  }
  for (SeatId other = 0; other < session.seats().size(); ++other) {
    const int64_t id = session.game().world().numberOf(session.player(other));
    if (report.find(id) == nullptr) continue;
    report.seatedIds.push_back(id);
    report.seats.push_back(other);
  }
  if (report.playing && !report.over) listSubjects(session.rules(), report);
  runReportViews(session, seat, report);
  return report;
}

}  // namespace pbml::host
