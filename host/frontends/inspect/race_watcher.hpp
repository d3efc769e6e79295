#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <span>
#include "host/engine/session/session.hpp"
#include "host/frontends/inspect/fingerprint.hpp"

namespace pbml::host {

/// An immediate write, and a later actor of the same wave that read or replaced what it wrote.
struct Race {
  Span write;
  Span other;
  bool otherReads = false;
  // The first time it happened, in words.
  std::string attribute;
  std::string moment;
  std::string writer;
  std::string otherActor;
  /// Keys into `RunRecord::evidence`. The race mattered if another order of actors leaves something else there.
  std::set<uint64_t> witnesses = {};
  /// If set, the two are `instead` listeners that both want the event which `attribute` names.
  bool betweenReplacers = false;
};

/// One run of an `instead` listener.
struct Replacement {
  Span span;
  std::string replacer;
  std::string event;
  std::string moment;
};

/// What one run of a turn came to, in hashes that can be compared with another run's.
struct RunRecord {
  /// Of the game afterwards, or of the error that stopped it.
  uint64_t state = 0;
  /// Of the lines printed and told, in any order.
  uint64_t output = 0;
  /// What each actor did, and what each commit left in the attributes that several had assigned.
  std::unordered_map<uint64_t, uint64_t> evidence;
  /// What those attributes hold in the end. Unlike `state`, this heeds the order of lists.
  std::unordered_map<uint64_t, uint64_t> contested;
  std::map<std::pair<Span, Span>, Race> races;
  std::vector<Replacement> replacements;
};

/// Watches one run for `pbml audit`.
class RaceWatcher : public vm::Observer, public vm::Console {
 public:
  void watch(const Session& session) { session_ = &session; }
  RunRecord finish();
  RunRecord finishWithError(const Diagnostic& error);

  void print(std::string_view text) override;

  void waveBegins() override;
  void actorBegins(const vm::ActorInfo& actor) override;
  void actorUndone() override;
  void waveUndone() override;
  void wrote(const vm::WriteInfo& write) override;
  void readAssignable(vm::Ref object, FieldId field, Span span) override;
  void voted(Vote vote, Span span) override;
  void emitted(EventId event, std::span<const vm::Slot> arguments, Span span) override;
  void replaced(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) override;
  void committed() override;

 private:
  using Attribute = std::pair<vm::Ref, FieldId>;
  struct Assignment {
    vm::ActorInfo actor;
    Span span;
    uint64_t value = 0;
  };

  const vm::World& world() const { return session_->game().world(); }
  uint64_t keyOf(const Attribute& attribute) const;
  std::string moment() const;
  void endActor();
  void noteRace(const Attribute& attribute, const Assignment& earlier, Span span, bool reads);

  const Session* session_ = nullptr;
  std::optional<Fingerprints> prints_;
  RunRecord record_;
  std::set<Attribute> everContested_;

  uint64_t waveKey_ = 0;
  /// The latest by an earlier actor of this wave.
  std::map<Attribute, Assignment> assigned_;
  std::set<Attribute> contested_;

  std::optional<vm::ActorInfo> actor_;
  uint64_t actorKey_ = 0;
  uint64_t deeds_ = 0;
  std::map<Attribute, Assignment> assignedByActor_;
};

}  // namespace pbml::host
