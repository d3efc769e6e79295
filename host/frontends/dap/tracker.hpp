#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/frontends/dap/debuggee.hpp"
#include "vm/value/fault.hpp"

namespace pbml::dap {

struct Frame {
  FunctionId function = kNone;
  /// Tells this call from all others of the scene.
  int64_t serial = 0;
  /// The latest that it has begun, and the number of that moment; 0 if there is none.
  Span statement = {};
  int64_t moment = 0;
};

/// Something at which a debugger could stop. Those of a scene are numbered from 1, alike each time that it is played.
struct Moment {
  enum class Kind : uint8_t { Statement, Write, Error, Refusal };

  Kind kind = Kind::Statement;
  int64_t number = 0;
  Span span;
  const vm::Game& game;
  /// The outermost first.
  std::span<const Frame> frames;
  /// The running actor's writes so far, as code.
  std::span<const std::string> writes;
  /// Of a statement.
  std::span<const vm::Slot> locals = {};
  const vm::WriteInfo* write = nullptr;
  const Diagnostic* failure = nullptr;
};

/// Says what a playing of a scene is for.
class Pursuit {
 public:
  enum class Next : uint8_t { GoOn, Probe, Abandon };

  virtual ~Pursuit() = default;
  virtual Next at(const Moment& moment) = 0;
  /// After `Probe`, one of these two. The first says whether to go on.
  virtual bool probed(const Moment& /*moment*/, TypeId /*type*/, vm::Slot /*value*/) { return false; }
  virtual void probeFailed(const Moment& /*moment*/, const Diagnostic& /*error*/) {}
};

/// Plays the debuggee's present scene, and shows a pursuit each moment.
class Tracker : private vm::Observer, private vm::Console {
 public:
  Tracker(Debuggee& debuggee, const host::Rules& rules, Pursuit& pursuit);

  // Of a scene that was not abandoned.
  const host::Session& session() const { return *session_; }
  const std::optional<Diagnostic>& failure() const { return failure_; }
  /// What the game has printed and warned of.
  const std::string& output() const { return output_; }

 private:
  Moment momentAt(Moment::Kind kind, Span span) const;
  void showFailure(Moment::Kind kind, const Diagnostic& failure);
  /// Ends the game now if it is abandoned. An observer cannot do that everywhere.
  void leaveIfAbandoned() const;

  void actorBegins(const vm::ActorInfo& actor) override;
  void actorUndone() override { writes_.resize(writesBeforeActor_); }
  void committed() override;
  void wrote(const vm::WriteInfo& write) override;
  void entered(FunctionId function) override;
  void failed(const vm::Fault& fault, bool isRefusal) override;
  void left() override;
  bool reached(Span statement, std::span<const vm::Slot> locals) override;
  void revealed(TypeId type, vm::Slot value) override;
  void print(std::string_view text) override;
  void warn(const Diagnostic& warning) override;

  Pursuit& pursuit_;
  std::unique_ptr<host::Session> session_;
  std::vector<Frame> frames_;
  int64_t calls_ = 0;
  int64_t moments_ = 0;
  int64_t latestFailure_ = -1;
  vm::ActorInfo actor_;
  std::vector<std::string> writes_;
  size_t writesBeforeActor_ = 0;
  bool isProbing_ = false;
  bool isAbandoned_ = false;
  /// The game runs on for a while after it is abandoned at a failure.
  bool isMuted_ = false;
  std::optional<Diagnostic> failure_;
  std::string output_;
};

}  // namespace pbml::dap
