#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/diagnostics/diagnostic.hpp"
#include "core/program/program.hpp"
#include "vm/choices/reading.hpp"
#include "vm/value/cell.hpp"
#include "vm/world/questions.hpp"

namespace pbml::vm {

enum class Verdict : uint8_t {
  /// Its step has not come.
  Waiting,
  Accepted,
  /// A `require` failed, and `reason` is its message.
  Refused,
  /// It met a run-time error, whose details are for the host alone.
  Failed,
  /// No subject could be ordered: gone, not the player's, or in the wrong state. The last only of the player's own.
  SubjectGone,
  NotOwned,
  WrongState
};

/// An order whose words the host has resolved. The VM tries the subjects of the readings that belong to the step, by
/// id and then in the order of the readings, until one accepts.
struct Order {
  int64_t line = 0;
  std::vector<Reading> readings;

  Verdict verdict = Verdict::Waiting;
  std::string reason;
  std::optional<Diagnostic> error;
  /// Who took it.
  Ref subject = kNull;
  /// Of an answer: its question's.
  const Origin* origin = nullptr;
};

/// What the holder of priority does, or a player who is asked a question.
struct Decision {
  enum class Kind : uint8_t { Pass, Wait, Act };

  Kind kind = Kind::Pass;
  /// Of `Act`. Afterwards its verdict is set, and the holder is asked again.
  Order* order = nullptr;
};

/// Where a game gets its orders. The game is settled during every call, so the source may read it and call pure
/// methods.
class OrderSource {
 public:
  virtual ~OrderSource() = default;

  /// The turn's number and active player are set. Not called again when a waiting game goes on.
  virtual void turnBegins() {}
  /// Also called for a phase that is then skipped.
  virtual void phaseComes(PhaseId /*phase*/) {}
  /// The player's orders that have a reading in this step and are not yet accepted, as they are to run. Asked in the
  /// first round only, of steps that have commands. They must stay where they are until the step has settled.
  virtual std::span<Order* const> orders(Ref /*player*/, StepId /*step*/) { return {}; }
  /// `prompted` says that the holder must act even without a stop: since they last passed, another player has had an
  /// order accepted in this phase, or `Game::ask` has named them.
  virtual Decision decide(Ref /*holder*/, StepId /*step*/, bool /*prompted*/) { return {}; }
  /// The player's first answer that is still `Waiting`, with the question's subject and arguments filled in; `Pass` has
  /// one drawn. If it is refused they are asked again. One that passes its trial stays `Waiting` until everyone has
  /// one, which may be after the game has waited, and must stay where it is until `answersRan` or the game waits.
  virtual Decision answer(const Question& /*question*/) { return {}; }
  virtual void answersRan() {}
  virtual void turnEnds() {}
};

}  // namespace pbml::vm
