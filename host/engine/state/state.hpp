#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pbml::host {

// What the host knows of a game besides the VM's state. It is plain data that names objects by the ids that players
// see, and everything else by name, so that it can be saved and can outlast a change of rules.

/// A player's place at the table, from 0, in the order in which they joined.
using SeatId = size_t;

enum class OrderKind : uint8_t {
  /// For a command that handles a step.
  Step,
  /// For a command that handles priority.
  Priority,
  /// `pass` or `pass until`.
  Pass,
  /// To a question, or `no answer`.
  Answer,
  /// Dealt with as soon as it is read: `stops`, `cancel`, or a line that cannot be understood.
  Immediate
};

enum class OrderStatus : uint8_t { Waiting, Accepted, Refused };

/// A name among a standing order's arguments, and the object that it first meant.
struct BoundName {
  std::string key;
  int64_t id = 0;

  bool operator==(const BoundName&) const = default;
};

/// In place of the id of a standing order's subject, which only an alias can name.
inline constexpr int64_t kSubjectToCome = -1;

/// One line of a player's orders, and what has come of it.
struct OrderRecord {
  /// 0 where a whole file is refused.
  int64_t line = 0;
  /// As the player wrote it, without its comment.
  std::string text;
  /// What `text` stands for, after `rewriteOrder` and without `repeat`. Empty if that is `text` itself.
  std::string meaning = {};
  OrderKind kind = OrderKind::Immediate;
  OrderStatus status = OrderStatus::Waiting;
  std::string reason = {};
  std::vector<std::string> replies = {};
  /// Whether it is given again each turn.
  bool standing = false;
  /// Of a standing order that is not the player's own: the id of the object that it stays with.
  std::optional<int64_t> subject = {};
  /// Until the end of the turn in which it is given, it may yet go to a namesake of `subject`.
  bool openToNamesakes = false;
  /// Of a standing order, sorted by key. They keep a renaming from changing what the order means.
  std::vector<BoundName> boundNames = {};
  /// What the rules take for its line, if an earlier sheet or a standing order has the same; otherwise 0.
  int64_t renumberedLine = 0;

  int64_t lineForRules() const { return renumberedLine == 0 ? line : renumberedLine; }
  bool isCommand() const { return kind == OrderKind::Step || kind == OrderKind::Priority || kind == OrderKind::Answer; }

  const std::string& order() const { return meaning.empty() ? text : meaning; }
  bool operator==(const OrderRecord&) const = default;
};

/// An object as a player saw it when the turn began.
struct Sighting {
  int64_t id = 0;
  std::string className;
  /// Empty if the player saw none.
  std::string name;

  bool operator==(const Sighting&) const = default;
};

/// What a player remembers of one object.
struct Recollection {
  int64_t id = 0;
  /// Its remembered members, from `objectAsBytes`.
  std::string bytes;
  /// Whether `Game::show` gave the latest look at it.
  bool wasShown = false;

  bool operator==(const Recollection&) const = default;
};

struct Seat {
  std::string name;
  bool bot = false;
  /// Of the `Player` object.
  int64_t playerId = 0;

  /// Oldest first, each as it is put among a turn's orders.
  std::vector<OrderRecord> standing = {};
  /// The names of phases and steps, or nothing for a stop everywhere.
  std::optional<std::vector<std::string>> stops = {};
  /// The phase or step of a `pass until` that is in force, and the step at which it was taken; or both empty.
  std::string passUntil = {};
  std::string passingSince = {};

  /// Those of the latest turn to have begun, as they were read.
  std::vector<OrderRecord> orders = {};
  /// By id. Kept only while a turn waits.
  std::vector<Sighting> sightings = {};
  /// By id.
  std::vector<Recollection> memory = {};

  bool operator==(const Seat&) const = default;
};

struct Message {
  /// The id of a player, or 0 for everyone.
  int64_t playerId = 0;
  std::string heading;
  std::string text;

  bool operator==(const Message&) const = default;
};

struct SessionState {
  std::vector<Seat> seats;
  /// Since the latest turn, or the set-up, began.
  std::vector<Message> messages;

  bool operator==(const SessionState&) const = default;
};

}  // namespace pbml::host
