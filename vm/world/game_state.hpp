#pragma once

#include <functional>
#include <set>
#include <tuple>

#include "vm/options.hpp"
#include "vm/test_driver.hpp"
#include "vm/witness.hpp"
#include "vm/world/immediates.hpp"
#include "vm/world/object_lists.hpp"
#include "vm/world/progress.hpp"
#include "vm/world/questions.hpp"
#include "vm/world/viewpoint.hpp"

namespace pbml::vm {

/// What a game is played with. A copy of the game has its own.
struct GameSetting {
  const Linked& linked;
  const Program& program;
  GameOptions options;
  /// Null unless some class has remembered members.
  Witness* witness = nullptr;
  // These two are set while a `test` block runs.
  TestDriver* testDriver = nullptr;
  std::function<void()> settleForTest = nullptr;
};

/// All of a game that running code can reach. During a wave that is shared out, threads only read it. Each member is
/// copied with the game, so a cell that one holds must be in a `Value`.
struct GameState : NotCopied<GameSetting> {
  GameState(const Image& image, const GameOptions& chosen)
      : NotCopied(image.linked(), image.program(), chosen),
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

  /// Null unless the player is being asked one.
  const Question* openQuestion(Ref player) const { return progress.asking ? questions.oldestOf(player) : nullptr; }

  World world;
  Triggers triggers;
  EffectIndex effects;
  NotCopied<Immediates> immediates;
  ObjectLists objectLists;
  Progress progress;
  Questions questions;
  /// Null in a real game.
  std::shared_ptr<const Viewpoint> viewpoint;
  /// True while a correction or an upgrade settles, which is no moment of play.
  bool isReconciling = false;
  /// Conditions then do not notice that time has passed, since the blocks that this sets off must still run.
  bool isImagining = false;
  /// When time is next noticed, every condition is evaluated. A saved game does not say which are due.
  bool doubtsConditions = false;
  Outbox outbox;
  /// A list of those still in.
  Value players;
  std::set<std::tuple<Code, Span, Span>> warned;
};

/// The links of a part that needs only the game's state.
struct StateLink {
  GameState& state_;
};

}  // namespace pbml::vm
