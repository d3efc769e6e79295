#include "cli/pbml/trial_why.hpp"

#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/load_program.hpp"
#include "cli/pbml/orders_folder.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/seed.hpp"
#include "host/frontends/inspect/value_history.hpp"
#include "host/frontends/testing/test_game.hpp"

namespace pbml::cli {

namespace {

const Test& testCalled(const Program& program, const std::string& text) {
  std::vector<const Test*> fitting;
  for (const Test& test : program.tests) {
    if (test.name == text) return test;
    if (foldCase(test.name).find(foldCase(text)) != std::string::npos) fitting.push_back(&test);
  }
  if (fitting.size() == 1) return *fitting.front();
  throw UsageError(fitting.empty() ? fmt::format("no test's name holds `{}`", text)
                                   : fmt::format(R"({} tests' names hold `{}`, such as "{}" and "{}")", fitting.size(),
                                                 text, fitting[0]->name, fitting[1]->name));
}

/// A game that is played twice: to find the attribute, and then to follow it.
class TrialToExplain {
 public:
  TrialToExplain(const std::shared_ptr<const Program>& program, const WhyQuestion& question, const TrialOptions& trial,
                 const PlayOptions& play)
      : question_(question), trial_(trial), play_(play), folder_(trial.orders) {
    host::RulesOptions options = play.rulesOptions();
    options.observable = true;
    rules_ = makeRules(program, options);
    if (!question.test) return;
    test_ = &testCalled(*program, *question.test);
    if (test_->options.empty()) return;
    for (auto& [name, value] : host::optionsOf(*test_, rules_->image())) options.values[name] = std::move(value);
    rules_ = makeRules(program, options);
  }

  ExitStatus explain() {
    std::optional<host::AttributeAddress> address;
    const auto search = [&](const host::Session& session) {
      // The question may be why it was destroyed.
      if (auto found = host::findAttribute(session, question_.address)) address = std::move(found);
    };
    host::Session first(*rules_, optionsWith(nullptr));
    play(first, [&] { search(first); });
    search(first);
    if (!address) {
      throw UsageError(fmt::format("there is no object {} by then; give its name, its id or `world`",
                                   host::echo(question_.address.substr(0, question_.address.find('.')))));
    }
    const int64_t turn = first.game().progress().turn;

    std::optional<host::ValueHistory> history(std::in_place, *address, test_ != nullptr);
    host::Session second(*rules_, optionsWith(&*history));
    history->watch(second.game());
    history->look();
    const std::optional<Diagnostic> failure = play(second, [&] {
      history.emplace(*address);
      history->watch(second.game());
      history->look();
    });
    const std::string title = test_ == nullptr ? fmt::format("Turn {}", turn) : fmt::format("Test \"{}\"", test_->name);
    writeOutput(fmt::format("{}: {}", title, history->finish(second.game(), question_.withInactive)));
    if (failure) writeDiagnostics({&*failure, 1}, rules_->program().sources);
    return ExitStatus::Done;
  }

 private:
  vm::GameOptions optionsWith(vm::Observer* observer) const {
    vm::GameOptions options = play_.gameOptions();
    options.seed = host::seedFromText(trial_.seed.value_or("0"));
    options.observer = observer;
    return options;
  }

  std::optional<Diagnostic> play(host::Session& session, const std::function<void()>& beforeTurn) {
    if (test_ != nullptr) return host::runTest(session, *test_).failure;
    host::Bots bots(*rules_, play_.strategiesOf(trial_.seating.entrants()), play_.gameOptions().jobs);
    try {
      session.setUp(trial_.seating.entrants());
      while (session.game().progress().turn < question_.turn.value_or(1) && !session.isOver() && !session.isWaiting()) {
        beforeTurn();
        folder_.handIn(session);
        session.runTurn(&bots);
      }
      return std::nullopt;
    } catch (const vm::Fault& fault) {
      return fault.diagnostic();
    }
  }

  const WhyQuestion& question_;
  const TrialOptions& trial_;
  const PlayOptions& play_;
  OrdersFolder folder_;
  std::shared_ptr<const host::Rules> rules_;
  const Test* test_ = nullptr;
};

}  // namespace

ExitStatus explainTrial(const std::filesystem::path& world, const WhyQuestion& question, const TrialOptions& trial,
                        const PlayOptions& play) {
  if (question.test && (question.turn || !trial.seating.empty() || trial.orders))
    throw UsageError("a test has its own players, orders and turns");
  const std::shared_ptr<const Program> program = loadProgram(world, trial.phasesFile);
  try {
    return TrialToExplain(program, question, trial, play).explain();
  } catch (const host::BadAddress& error) {
    throw UsageError(error.what());
  } catch (const vm::Fault& fault) {
    return reportFault(fault, *program);
  }
}

}  // namespace pbml::cli
