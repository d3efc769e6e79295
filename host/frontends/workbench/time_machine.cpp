#include "host/frontends/workbench/time_machine.hpp"

#include <map>

#include "host/frontends/inspect/tracer.hpp"
#include "host/frontends/inspect/value_history.hpp"

namespace pbml::workbench {

namespace {

/// Thrown out of a commit, which is the only way to end a turn early.
struct Arrived {};

template <typename Base>
class CommitCounter : public Base {
 public:
  using Base::Base;

  void committed() override {
    Base::committed();
    afterCommit(++commits_);
  }

  std::function<void(int64_t)> afterCommit;

 private:
  int64_t commits_ = 0;
};

struct Unwatched : vm::Observer {
  void watch(const vm::Game& /*game*/) {}
};

/// Sorts the lines of a trace by topic.
class WaveRecorder : public host::Tracer {
 public:
  WaveRecorder() : Tracer({true, true, true, true, true}, [this](std::string_view text) { keep(text); }) {}

  void voted(Vote vote, Span span) override {
    if (vote == Vote::Again) under("votes", [&] { Tracer::voted(vote, span); });
  }
  void delivered(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) override {
    under("events", [&] { Tracer::delivered(event, arguments, listener, code); });
  }
  void replaced(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) override {
    under("events", [&] { Tracer::replaced(event, arguments, listener, code); });
  }

  bool isEmpty() const { return topics_.empty(); }

  /// Writes the topics so far, and forgets them.
  void writeMembers(JsonWriter& json) {
    std::map<std::string_view, Topic> topics = std::exchange(topics_, {});
    for (const std::string_view name : {"votes", "events", "deeds"}) {
      json.key(name).object([&] {
        json.member("count", topics[name].count);
        json.member("lines", topics[name].lines);
      });
    }
  }

 private:
  struct Topic {
    size_t count = 0;
    std::vector<std::string> lines;
  };

  void under(std::string_view topic, const std::function<void()>& tell) {
    const std::string_view usual = std::exchange(topic_, topic);
    tell();
    topic_ = usual;
  }

  void keep(std::string_view text) {
    constexpr size_t kMostLines = 200;
    // The others are headings.
    if (!text.starts_with("  ")) return;
    Topic& topic = topics_[topic_];
    if (++topic.count <= kMostLines) topic.lines.emplace_back(text.substr(2, text.size() - 3));
  }

  std::string_view topic_ = "deeds";
  std::map<std::string_view, Topic> topics_;
};

storage::PlaySettings observing(host::RulesOptions rules, vm::GameOptions options, vm::Observer* const& observer) {
  rules.observable = true;
  return {std::move(rules), [options, &observer](const host::Rules& /*rules*/) mutable {
            options.observer = observer;
            return options;
          }};
}

}  // namespace

TimeMachine::TimeMachine(const storage::Database& database, host::RulesOptions rules, const vm::GameOptions& options)
    : history_(database, observing(std::move(rules), options, observer_)) {}

template <typename Watcher, typename Begin, typename Read>
void TimeMachine::replay(const Instant& instant, Watcher& watcher, const Begin& begin, const Read& read) {
  observer_ = &watcher;
  const std::unique_ptr<storage::Position> position = history_.before(instant.entry);
  host::Session& session = position->session();
  watcher.watch(session.game());
  watcher.afterCommit = [&](int64_t commit) {
    if (commit == instant.commit) throw Arrived();
  };
  begin(session);
  try {
    history_.reenact(instant.entry, *position);
  } catch (const Arrived&) {
    // The game cannot go on, but it can be read.
  }
  position->with(read);
}

void TimeMachine::writeWaves(JsonWriter& json, const storage::Entry& entry) {
  constexpr int64_t kMostWaves = 2'000;
  CommitCounter<WaveRecorder> recorder;
  int64_t waves = 0;
  const auto writeWave = [&](const vm::Game& game, int64_t commit) {
    if (recorder.isEmpty()) return;
    const vm::Progress& progress = game.progress();
    const Step* step = progress.step == kNone ? nullptr : &game.program().steps[progress.step];
    json.object([&] {
      json.member("commit", commit);
      json.member("phase", step == nullptr ? "" : game.program().phases[step->phase].name);
      json.member("step", step == nullptr ? "" : step->name);
      json.member("round", progress.round);
      recorder.writeMembers(json);
    });
    if (++waves == kMostWaves) throw Arrived();
  };
  json.list([&] {
    replay(
        {entry}, recorder,
        [&](host::Session& session) {
          recorder.afterCommit = [&](int64_t commit) { writeWave(session.game(), commit); };
        },
        [](host::Session& /*session*/) {});
  });
}

void TimeMachine::visit(const Instant& instant, const std::function<void(host::Session&)>& read) {
  observer_ = nullptr;
  if (!instant.commit) return history_.after(instant.entry)->with(read);
  CommitCounter<Unwatched> counter;
  replay(
      instant, counter, [](host::Session& /*session*/) {}, read);
}

std::string TimeMachine::why(const Instant& instant, const host::AttributeAddress& address) {
  CommitCounter<host::ValueHistory> story(address);
  std::string text;
  replay(
      instant, story, [&](host::Session& /*session*/) { story.look(); },
      [&](host::Session& session) { text = story.finish(session.game(), true); });
  return text;
}

}  // namespace pbml::workbench
