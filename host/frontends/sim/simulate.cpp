#include "host/frontends/sim/simulate.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include <fmt/ranges.h>
#include "core/diagnostics/render.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/session/session.hpp"
#include "host/frontends/sim/reach.hpp"
#include "vm/value/fault.hpp"

namespace pbml::sim {
namespace {

void takeRecords(host::Session& session, Tally& tally) {
  std::vector<vm::Outbox::Record>& records = session.game().outbox().records;
  for (const vm::Outbox::Record& record : records) tally.records[record.name].note(record.value);
  records.clear();
}

void countRefusals(const host::Session& session, Tally& tally) {
  for (const host::Seat& seat : session.seats()) {
    tally.refusedOrders += std::ranges::count(seat.orders, host::OrderStatus::Refused, &host::OrderRecord::status);
  }
}

void noteEnding(const host::Session& session, Tally& tally) {
  const vm::Progress& progress = session.game().progress();
  tally.games = 1;
  tally.wins.resize(session.seats().size());
  if (!session.isOver()) {
    tally.unfinished = 1;
    return;
  }
  tally.length.note(static_cast<double>(progress.turn));
  tally.drawn = progress.winners.empty() ? 1 : 0;
  for (const vm::Ref winner : progress.winners) tally.wins[session.seatOf(winner)] = 1;
}

void creditBots(const Plan& plan, int64_t seed, Tally& tally) {
  for (size_t seat = 0; seat < tally.wins.size(); ++seat) {
    if (tally.wins[seat] == 0) continue;
    const size_t bot = plan.botAt(seat, seed);
    if (plan.rotates) tally.winsOfBots[plan.bots[bot]] = 1;
    if (!plan.strategies.empty()) tally.winsOfStrategies[plan.strategies[bot]] = 1;
  }
}

class Simulator {
 public:
  Simulator(const host::Rules& rules, const Plan& plan, const vm::GameOptions& options)
      : rules_(rules), plan_(plan), options_(options), empty_(rules, {}), parts_(rules.program()) {
    while (std::ssize(tables_) < options.jobs) tables_.push_back({vm::Coverage(rules.program())});
    options_.jobs = 1;
    for (size_t bot = 0; bot < plan.strategies.size(); ++bot)
      strategies_[plan.bots[bot]] = host::Strategy::parse(plan.strategies[bot]).value();
  }

  Tally playBlock(int64_t block, size_t thread, const std::function<void()>& played) {
    Tally tally;
    std::shared_lock together(memory_);
    Table& table = tables_[thread];
    table.coverage = vm::Coverage(rules_.program());
    for (int64_t seed = plan_.blockStart(block); seed < plan_.blockStart(block + 1); ++seed) {
      Outcome outcome = play(seed, table);
      if (outcome.outOfMemory) {
        // Games share one limit, so another may be to blame.
        together.unlock();
        outcome = playAlone(seed, table);
        together.lock();
      }
      tally.merge(outcome.tally);
      played();
    }
    tally.reached = parts_.reachedIn(table.coverage);
    return tally;
  }

 private:
  /// Where one thread plays.
  struct Table {
    vm::Coverage coverage;
    /// That of its last game, unless that failed.
    std::unique_ptr<host::Session> session = nullptr;
  };

  struct Outcome {
    Tally tally;
    bool outOfMemory = false;
  };

  Outcome playAlone(int64_t seed, Table& table) {
    const std::unique_lock alone(memory_);
    for (Table& each : tables_) each.session.reset();
    return play(seed, table);
  }

  host::Session& emptySession(int64_t seed, Table& table) const {
    vm::GameOptions options = options_;
    options.coverage = &table.coverage;
    options.seed = host::seedFromText(std::to_string(seed));
    if (table.session) {
      table.session->restartFrom(empty_, options.seed);
    } else {
      table.session = std::make_unique<host::Session>(rules_, options);
      table.session->makeNoReports();
    }
    return *table.session;
  }

  Outcome play(int64_t seed, Table& table) const {
    std::vector<host::Entrant> entrants;
    for (size_t seat = 0; seat < plan_.bots.size(); ++seat)
      entrants.push_back({plan_.bots[plan_.botAt(seat, seed)], true});
    Tally tally;
    int64_t turn = 0;
    try {
      host::Session& session = emptySession(seed, table);
      host::Bots bots(rules_, strategies_, 1);
      session.setUp(entrants);
      takeRecords(session, tally);
      while (turn < plan_.turns && !session.isOver()) {
        ++turn;
        session.runTurn(&bots);
        takeRecords(session, tally);
        countRefusals(session, tally);
      }
      noteEnding(session, tally);
      creditBots(plan_, seed, tally);
      for (const auto& [notice, text] : bots.notices()) tally.notices[static_cast<int>(notice)] = {seed, turn, text};
      return {std::move(tally)};
    } catch (const vm::Fault& fault) {
      table.session.reset();
      Tally failed;
      failed.games = failed.failed = 1;
      failed.failures.push_back({seed, turn, firstLineOf(fault.diagnostic())});
      return {std::move(failed), fault.outOfMemory};
    }
  }

  /// Its path is the one inside the world, which is the same on every machine.
  std::string firstLineOf(const Diagnostic& diagnostic) const {
    const std::string text = renderText(diagnostic, {"", rules_.program().sources.files});
    return text.substr(0, text.find('\n'));
  }

  const host::Rules& rules_;
  const Plan& plan_;
  vm::GameOptions options_;
  const host::Session empty_;
  Parts parts_;
  host::Strategies strategies_;
  std::vector<Table> tables_;
  std::shared_mutex memory_;
};

}  // namespace

std::string fingerprintOf(const Program& program) {
  std::string digests;
  for (const auto& file : program.sources.files)
    digests += fmt::format("{:02x}", fmt::join(host::seedFromText(file->text()), ""));
  return fmt::format("{:02x}", fmt::join(host::seedFromText(digests), ""));
}

std::vector<Tally> simulate(const host::Rules& rules, const Plan& plan, Shard shard, const vm::GameOptions& options,
                            const std::function<void()>& played) {
  const tbb::global_control stacks(tbb::global_control::thread_stack_size, vm::kThreadStackBytes);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(options.jobs));
  Simulator simulator(rules, plan, options);
  const int64_t first = shard.firstBlock(plan);
  std::vector<Tally> tallies(static_cast<size_t>(shard.endBlock(plan) - first));
  tbb::task_arena(options.jobs).execute([&] {
    tbb::parallel_for(
        size_t{0}, tallies.size(),
        [&](size_t index) {
          const auto thread = static_cast<size_t>(tbb::this_task_arena::current_thread_index());
          tallies[index] = simulator.playBlock(first + static_cast<int64_t>(index), thread, played);
        },
        tbb::simple_partitioner());
  });
  return tallies;
}

}  // namespace pbml::sim
