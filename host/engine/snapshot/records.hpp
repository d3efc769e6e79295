#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/program/code.hpp"
#include "host/engine/state/state.hpp"

// What a game keeps besides its objects, as plain data with ids and names. Each record's fields are listed once, for
// snapshots and dumps alike. The lists are the format: a change to one needs a new `kFormat`. They are written as
// structured bindings so that a new field cannot be forgotten.

namespace pbml::snapshot {

struct AliasRecord {
  int64_t player = 0;
  std::string name;
  std::string className;
  /// As players see it, and then its id unless it is gone.
  int64_t number = 0;
  std::optional<int64_t> object;
};

struct MissedTurnsRecord {
  int64_t player = 0;
  int64_t turns = 0;
};

struct ProgressRecord {
  std::optional<std::string> step;
  int64_t round = 0;
  int64_t wave = 0;
  std::optional<int64_t> activePlayer;
  std::optional<int64_t> nextActivePlayer;
  std::optional<int64_t> priorityHolder;
  int64_t passesInARow = 0;
  int64_t priorityOrders = 0;
  std::vector<int64_t> provoked;
  std::vector<int64_t> asked;
  std::vector<std::string> skippedPhases;
  std::vector<int64_t> leaving;
  std::vector<int64_t> removed;
  bool ending = false;
  std::vector<int64_t> winners;
  bool asking = false;
  std::vector<int64_t> awaitedAnswers;
  std::vector<AliasRecord> aliases;
  std::vector<MissedTurnsRecord> missedTurns;
  std::vector<std::string> upgrades;
};

/// One link of the chain of replacements that a question comes from.
struct ReplacementRecord {
  std::optional<int64_t> replacer;
  std::string event;
  /// Which of the replacer's `instead` listeners to that event, from 0.
  int64_t ordinal = 0;
  /// The event's reach: `To`, `Local`, `Player`, `World` or a class, and the object from which it is reckoned.
  std::string range;
  std::optional<int64_t> anchor;
};

struct QuestionRecord {
  int64_t object = 0;
  std::string command;
  /// A JSON list of the player and what `ask` gave, written as a dump writes values.
  std::string arguments;
  /// Oldest first.
  std::vector<ReplacementRecord> replacements;
};

struct VoteRecord {
  int64_t object = 0;
  std::optional<std::string> state;
  std::string handler;
  Vote vote = Vote::Done;
};

struct ActivationRecord {
  int64_t object = 0;
  std::optional<std::string> state;
  int64_t moment = 0;
};

struct HomelessRecord {
  std::string sourceClass;
  std::string stat;
  std::string wording;
  /// Which of the class's surviving effects on that stat, from 0, and how many it has.
  int64_t ordinal = 0;
  int64_t among = 1;
  int64_t sourceId = 0;
  std::optional<int64_t> owner;
  int64_t anchor = 0;
  int64_t moment = 0;
};

struct CheckpointRecord {
  int64_t turn = 0;
  int64_t nextId = 0;
  ProgressRecord progress;
  std::vector<VoteRecord> votes;
  int64_t latestMoment = 0;
  std::vector<ActivationRecord> activations;
  std::vector<HomelessRecord> homelessEffects;
  std::vector<QuestionRecord> questions;
};

template <typename Record, typename Wanted>
concept RecordOf = std::same_as<std::remove_const_t<Record>, Wanted>;

/// Calls `visit(name, field)` for each field. `names` is parted by commas.
template <typename Visitor, typename... Fields>
void visitNamed(Visitor& visit, std::string_view names, Fields&... fields) {
  const auto nextName = [&names] {
    const std::string_view name = names.substr(0, names.find(", "));
    names.remove_prefix(std::min(names.size(), name.size() + 2));
    return name;
  };
  (visit(nextName(), fields), ...);
}

#define PBML_RECORD(Type, ...)                                  \
  void visitFields(RecordOf<Type> auto& record, auto&& visit) { \
    auto& [__VA_ARGS__] = record;                               \
    visitNamed(visit, #__VA_ARGS__, __VA_ARGS__);               \
  }

/// How many of a record's fields format 1 has. Later formats add fields only at the end.
template <typename Record>
inline constexpr size_t kFieldsInFormat1 = SIZE_MAX;
template <>
inline constexpr size_t kFieldsInFormat1<host::OrderRecord> = 10;
template <>
inline constexpr size_t kFieldsInFormat1<ProgressRecord> = 15;
template <>
inline constexpr size_t kFieldsInFormat1<host::Seat> = 9;
template <>
inline constexpr size_t kFieldsInFormat1<CheckpointRecord> = 7;

PBML_RECORD(ProgressRecord, step, round, wave, activePlayer, nextActivePlayer, priorityHolder, passesInARow,
            priorityOrders, provoked, asked, skippedPhases, leaving, removed, ending, winners, asking, awaitedAnswers,
            aliases, missedTurns, upgrades)
PBML_RECORD(AliasRecord, player, name, className, number, object)
PBML_RECORD(MissedTurnsRecord, player, turns)
PBML_RECORD(ReplacementRecord, replacer, event, ordinal, range, anchor)
PBML_RECORD(QuestionRecord, object, command, arguments, replacements)
PBML_RECORD(VoteRecord, object, state, handler, vote)
PBML_RECORD(ActivationRecord, object, state, moment)
PBML_RECORD(HomelessRecord, sourceClass, stat, wording, ordinal, among, sourceId, owner, anchor, moment)
PBML_RECORD(CheckpointRecord, turn, nextId, progress, votes, latestMoment, activations, homelessEffects, questions)

PBML_RECORD(host::OrderRecord, line, text, meaning, kind, status, reason, replies, standing, subject, openToNamesakes,
            boundNames, renumberedLine)
PBML_RECORD(host::BoundName, key, id)
PBML_RECORD(host::Sighting, id, className, name)
PBML_RECORD(host::Seat, name, bot, playerId, standing, stops, passUntil, passingSince, orders, sightings, memory)
PBML_RECORD(host::Recollection, id, bytes, wasShown)
PBML_RECORD(host::Message, playerId, heading, text)
PBML_RECORD(host::SessionState, seats, messages)

template <typename Enumeration, size_t kCount>
using EnumNames = std::array<std::pair<Enumeration, std::string_view>, kCount>;

constexpr EnumNames<Vote, 3> namesOf(Vote /*any*/) {
  return {{{Vote::Done, "done"}, {Vote::Follow, "follow"}, {Vote::Again, "again"}}};
}

constexpr EnumNames<host::OrderKind, 5> namesOf(host::OrderKind /*any*/) {
  using host::OrderKind;
  return {{{OrderKind::Step, "step"},
           {OrderKind::Priority, "priority"},
           {OrderKind::Pass, "pass"},
           {OrderKind::Answer, "answer"},
           {OrderKind::Immediate, "immediate"}}};
}

constexpr EnumNames<host::OrderStatus, 3> namesOf(host::OrderStatus /*any*/) {
  using host::OrderStatus;
  return {{{OrderStatus::Waiting, "waiting"}, {OrderStatus::Accepted, "accepted"}, {OrderStatus::Refused, "refused"}}};
}

template <typename Enumeration>
std::string_view nameOfValue(Enumeration value) {
  for (const auto& [candidate, name] : namesOf(value)) {
    if (candidate == value) return name;
  }
  return {};
}

/// False if the enum has no value of that name.
template <typename Enumeration>
bool findValue(std::string_view wanted, Enumeration& value) {
  for (const auto& [candidate, name] : namesOf(value)) {
    if (name != wanted) continue;
    value = candidate;
    return true;
  }
  return false;
}

template <typename Value>
concept OptionalValue = requires(Value value) {
  value.has_value();
};
template <typename Value>
concept ListValue = std::same_as<Value, std::vector<typename Value::value_type>>;

}  // namespace pbml::snapshot
