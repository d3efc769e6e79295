#pragma once

#include <functional>
#include <set>
#include <tuple>

#include "vm/options.hpp"
#include "vm/test_driver.hpp"
#include "vm/world/immediates.hpp"
#include "vm/world/object_lists.hpp"
#include "vm/world/progress.hpp"

namespace pbml::vm {

/// All of a game that running code can reach. During a wave that is shared out, threads only read it.
struct GameState {
  GameState(const Image& image, const GameOptions& chosen)
      : linked(image.linked()),
        program(image.program()),
        options(chosen),
        world(image),
        triggers(linked),
        effects(linked, world, triggers),
        immediates(linked, world, effects),
        objectLists(world) {}

  /// Says whether this is the first warning of its kind about these places.
  bool isNewWarning(Code code, Span first, Span second) const { return !warned.contains({code, first, second}); }
  void warn(const Diagnostic& warning, Span second = {}) {
    if (warned.emplace(warning.code, warning.span, second).second && options.console != nullptr) {
      options.console->warn(warning);
    }
  }

  const Linked& linked;
  const Program& program;
  GameOptions options;
  World world;
  Triggers triggers;
  EffectIndex effects;
  Immediates immediates;
  ObjectLists objectLists;
  Progress progress;
  Outbox outbox;
  /// A list of those still in.
  Value players;
  // Set while a test runs.
  TestDriver* testDriver = nullptr;
  std::function<void()> settleForTest;
  std::set<std::tuple<Code, Span, Span>> warned;
};

}  // namespace pbml::vm
