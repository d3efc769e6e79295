#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <span>
#include "vm/game.hpp"
#include "vm/observer.hpp"

namespace pbml::host {

struct TraceTopics {
  bool writes = false;
  bool votes = false;
  bool events = false;
  bool effects = false;
  bool states = false;
};

/// Keeps a trace to the deeds of and to some objects, and to some steps. An empty list leaves out nothing.
struct TraceFilter {
  /// Ids, or the keys of names.
  std::vector<std::string> objects = {};
  std::vector<ObjectTypeId> types = {};
  std::vector<StepId> steps = {};
};

/// Tells what a game does, a line for each deed, under a heading for each round of a step.
class Tracer : public vm::Observer {
 public:
  Tracer(TraceTopics topics, std::function<void(std::string_view)> write, TraceFilter filter = {})
      : topics_(topics), filter_(std::move(filter)), write_(std::move(write)) {}

  /// Before the game runs any code.
  void watch(const vm::Game& game) { game_ = &game; }

  void waveBegins() override { waveHasLines_ = false; }
  void actorBegins(const vm::ActorInfo& actor) override;
  void actorUndone() override;
  void waveUndone() override;
  void wrote(const vm::WriteInfo& write) override;
  void voted(Vote vote, Span span) override;
  void emitted(EventId event, std::span<const vm::Slot> arguments, Span span) override;
  void delivered(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) override;
  void replaced(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) override;
  void questionPut(vm::Ref player, vm::Ref subject, const Command& question, bool lapses) override;
  void effectItemsChanged(vm::Ref source, const Effect& effect, TypeId itemType,
                          std::span<const vm::Slot> items) override;
  void stateChanged(vm::Ref object, StateId state, bool active) override;
  void effectChanged(vm::Ref source, const Effect& effect, vm::Ref anchor, bool added) override;

 private:
  /// Gives false if the filter leaves it out. `about` has the objects that it concerns, or none if it concerns all.
  bool line(std::string_view deed, Span span, std::initializer_list<vm::Ref> about = {});
  void actorLine(std::string_view deed, Span span, vm::Ref target = vm::kNull);
  bool follows(vm::Ref object) const;
  std::string valueText(TypeId type, vm::Slot value) const;
  std::string eventText(EventId event, std::span<const vm::Slot> arguments) const;

  TraceTopics topics_;
  TraceFilter filter_;
  std::function<void(std::string_view)> write_;
  const vm::Game* game_ = nullptr;
  std::string heading_;
  vm::ActorInfo actor_;
  bool actorHasLines_ = false;
  bool waveHasLines_ = false;
};

}  // namespace pbml::host
