#include "host/engine/report/report.hpp"

#include <fmt/core.h>

#include "host/engine/report/observe.hpp"
#include "host/engine/report/subjects.hpp"
#include "host/engine/session/session.hpp"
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
  if (const std::optional<SeatId> holder = session.waitingFor()) {
    report.waitingFor = session.seats()[*holder].name;
    report.step = session.rules().program().steps[progress.step].name;
  }
}

void describeSeat(const Session& session, const Seat& seat, Report& report) {
  report.player = seat.name;
  report.playerId = seat.playerId;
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

Report makeReport(Session& session, SeatId seat) {
  Report report;
  describeProgress(session, report);
  describeSeat(session, session.seats()[seat], report);
  report.playing = session.isPlaying(seat);
  try {
    static_cast<Sight&>(report) = observe(session.game(), session.player(seat));
  } catch (vm::Fault& fault) {
    fault.diagnostic().notes.push_back({{}, fmt::format("while making {}'s report", report.player)});
    throw;
  }
  if (report.playing && !report.over) listSubjects(session.rules(), report);
  return report;
}

}  // namespace pbml::host
