#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/knowledge/shown.hpp"
#include "host/engine/report/section.hpp"
#include "host/engine/state/state.hpp"

namespace pbml::host {

class Session;

struct ShownParameter {
  std::string name;
  /// The type as a designer writes it. For a list, it is that of the items.
  std::string type;
  bool isList = false;
  /// The values of an enum.
  std::vector<std::string> choices = {};
  // These are text. A bound is empty if it is not given.
  std::string lowest = {};
  std::string highest = {};
  std::optional<std::string> fallback = {};
  /// Whether the rules say which values will do.
  bool hasDomain = false;
};

struct ShownCommand {
  std::string name;
  std::string className;
  /// The step that it handles, `priority` or `question`.
  std::string step;
  /// The state that it needs, or empty.
  std::string state;
  std::string doc;
  std::vector<ShownParameter> parameters;
};

/// An object that the player can give orders to.
struct OrderSubject {
  int64_t id = 0;
  /// What stands before the colon in an order for it: `Argo`, `17`, `Argo.gun`, or nothing for the player.
  std::string address;
  /// Indexes into the report's commands.
  std::vector<size_t> commands;
};

/// The question that the turn waits for the player to answer.
struct ShownQuestion {
  /// It has only the parameters that the player gives, and its `doc` is the prompt.
  ShownCommand command;
  /// The labels of the values that will do for the first.
  std::vector<std::string> choices = {};
  /// If that is a list: how many items it takes, both included.
  std::optional<std::pair<int64_t, int64_t>> count = {};
};

/// All that one player may know of a game. Whatever is shown to a player is made from this alone.
struct Report : Sight {
  /// The world's name for it, or empty.
  std::string turnName;
  std::string player;
  /// As the report's objects have it.
  int64_t playerId = 0;
  /// The players among the objects, in the order of their seats.
  std::vector<int64_t> seatedIds;
  /// The seat of each of those.
  std::vector<SeatId> seats;
  /// False once they have been removed.
  bool playing = true;
  bool over = false;
  std::vector<std::string> winners;
  // If the turn waits, these say for whom and in which step.
  std::vector<std::string> waitingForAll;
  std::string step;
  std::optional<ShownQuestion> question;
  /// The turn that orders are now for.
  int64_t turnToOrder = 0;

  std::vector<Message> messages;
  std::vector<OrderRecord> orders;

  // What the world's views give, if it has them.
  std::optional<std::vector<Section>> sections;
  std::optional<std::string> orderTemplate;
  std::string prompt;
  /// Whether one of them met an error, of which the host has been told.
  bool viewFailed = false;
  /// Whether the world reads `end` itself.
  bool hasOwnNotation = false;

  std::vector<ShownCommand> commands;
  std::vector<OrderSubject> subjects;
  /// The standing orders that will run next turn.
  std::vector<std::string> standingOrders;
  /// In a game with priority, the phases and steps at which the player stops, or else `all` or `none`.
  std::vector<std::string> stops;

  /// The player if they are awaited, or else the first who is; or empty.
  std::string waitingFor() const;
};

/// Whether the objects are the world alone or the reader alone, whose cards need no title.
inline bool needsNoTitle(ShownObjects objects, const Report& report) {
  return objects.size() == 1 && (objects.front()->id == kWorldId || objects.front()->id == report.playerId);
}

/// Throws `vm::Fault` if the rules fail while working out what is seen.
Report makeReport(Session& session, SeatId seat);

}  // namespace pbml::host
