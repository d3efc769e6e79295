#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <string>
#include <string_view>

#include "host/storage/stored_game.hpp"

namespace pbml::storage {

/// Throws if the source has errors.
Rulebook rulebookOf(std::string_view source, std::string_view phases = "MAIN\n");
/// The world in tests/stored/world, which uses every kind of state.
const Rulebook& groveRules();
/// Players can `pay` in it, and nothing else happens.
const Rulebook& bankRules();

/// A few orders for the grove; if they are for priority too, they end with a pass.
std::string groveOrders(std::mt19937& random);
/// A grove of alice and bob that waits in the middle of a late turn.
std::unique_ptr<Position> busyGrove();

std::unique_ptr<Position> emptyPosition(const Rulebook& rulebook);
/// With the players alice and bob.
std::unique_ptr<Position> startedPosition(const Rulebook& rulebook);
std::string dumpOf(host::Session& session);

/// Gives each test a folder of its own for a game.
class GameFolderTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// With the players alice and bob, in place of any earlier game.
  void create(const Rulebook& rulebook) const;
  void deliver(const std::string& file, std::string_view orders) const;
  /// Of a player of the bank, read by a new `StoredGame`.
  int64_t goldOf(int64_t player) const;

  std::filesystem::path folder;
};

inline host::SeatId awaitedOr(const host::Session& session, host::SeatId otherwise) {
  return session.waitingFor().empty() ? otherwise : session.waitingFor().front();
}

}  // namespace pbml::storage
