#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/orders/state.hpp"

namespace pbml::host {

class Session;

/// A value that holds nothing which the player may not know.
struct ShownValue {
  enum class Kind : uint8_t { Null, Int, Float, Boolean, String, Enum, Object, List, Map, Struct };

  Kind kind = Kind::Null;
  /// An int, a boolean, or the id of one of the report's objects.
  int64_t integer = 0;
  double real = 0;
  /// A string, or the name of an enum's value or of a struct's type.
  std::string text = {};
  /// A list's items, a struct's fields, or a map's keys and values in turn.
  std::vector<ShownValue> items = {};
  /// Of a struct's fields.
  std::vector<std::string> names = {};
};

struct ShownAttribute {
  std::string name;
  ShownValue value;
  bool isState = false;
  bool isDevice = false;
};

struct ShownObject {
  int64_t id = 0;
  std::string className;
  /// Its `name` attribute, or empty.
  std::string name = {};
  /// Whether the player sees another object of that name.
  bool hasNamesake = false;
  std::optional<int64_t> parent = {};
  std::optional<int64_t> owner = {};
  /// Whether the rules keep the player from knowing who, if anyone, owns it.
  bool ownerWithheld = false;
  /// Those that the player sees, then the `public` methods.
  std::vector<ShownAttribute> attributes = {};
};

struct ShownParameter {
  std::string name;
  /// As a designer writes it; of a list, that of its items.
  std::string type;
  bool isList = false;
  /// The values of an enum.
  std::vector<std::string> choices = {};
  // As text, each empty if not given.
  std::string lowest = {};
  std::string highest = {};
  std::optional<std::string> fallback = {};
};

struct ShownCommand {
  std::string name;
  std::string className;
  /// The step that it handles, or `priority`.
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

/// All that one player may know of a game. Whatever is shown to a player is made from this alone.
struct Report {
  int64_t turn = 0;
  /// The world's name for it, or empty.
  std::string turnName;
  std::string player;
  int64_t playerId = 0;
  /// False once they have been removed.
  bool playing = true;
  bool over = false;
  std::vector<std::string> winners;
  /// Of a turn that waits: for whom, and in which step.
  std::string waitingFor;
  std::string step;
  /// The turn that orders are now for.
  int64_t turnToOrder = 0;

  std::vector<Message> messages;
  std::vector<OrderRecord> orders;
  /// By id.
  std::vector<ShownObject> objects;

  std::vector<ShownCommand> commands;
  std::vector<OrderSubject> subjects;
  /// Those that will run next turn.
  std::vector<std::string> standingOrders;
  /// Of a game with priority: the phases and steps at which the player stops, `all` or `none`.
  std::vector<std::string> stops;

  /// Null if the player does not see it.
  const ShownObject* find(int64_t id) const;
};

/// Throws `vm::Fault` if the rules fail while working out what is seen.
Report makeReport(Session& session, SeatId seat);

}  // namespace pbml::host
