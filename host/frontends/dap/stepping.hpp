#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "host/frontends/dap/tracker.hpp"

namespace pbml::dap {

/// Where the debuggee stands.
struct Stop {
  int64_t moment = 0;
  /// As the protocol names it. It is empty if the scene was only interrupted, to attend to the client.
  std::string reason = {};
  std::string text = {};
  Span span = {};
  std::vector<Frame> frames = {};
  std::vector<std::string> writes = {};
  /// Such as `turn 2, COMBAT, round 1`.
  std::string when = {};
};

struct Breakpoints {
  /// Whether each has a condition, which is its statement's probe.
  std::map<Span, bool> statements;
  /// Each is `7.hull`, or for all objects of a class `Ship.hull`.
  std::set<std::string> writes;
  bool errors = true;
  bool refusals = false;
};

/// What the client has asked for.
struct Step {
  enum class Kind : uint8_t { Continue, In, Over, Out };

  Kind kind = Kind::Continue;
  /// Of the frame that it began in; 0 for none.
  int64_t serial = 0;
  /// Backward, it stops at the latest moment before the present one at which it would have stopped.
  bool isBackward = false;
};

/// Finds where a step from some moment ends.
class Stepper : public Pursuit {
 public:
  Stepper(const Breakpoints& breakpoints, Step step, int64_t from, std::function<bool()> isInterrupted)
      : breakpoints_(breakpoints), step_(step), from_(from), isInterrupted_(std::move(isInterrupted)) {}

  const std::optional<Stop>& stop() const { return stop_; }

  Next at(const Moment& moment) override;
  bool probed(const Moment& moment, TypeId type, vm::Slot value) override;
  void probeFailed(const Moment& moment, const Diagnostic& error) override;

 private:
  bool endsStep(const Moment& moment) const;
  Next atStatement(const Moment& moment);
  Next atWrite(const Moment& moment);
  Next stopAt(const Moment& moment, std::string reason, std::string text = {});

  const Breakpoints& breakpoints_;
  Step step_;
  int64_t from_;
  std::function<bool()> isInterrupted_;
  std::optional<Stop> stop_;
};

}  // namespace pbml::dap
