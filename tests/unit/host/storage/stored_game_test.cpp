#include <gmock/gmock.h>

#include "core/io/file.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/storage/replay.hpp"
#include "tests/unit/host/storage/fixtures.hpp"

namespace pbml::storage {
namespace {

using StoredGameTest = GameFolderTest;

std::string headSnapshot(StoredGame& game) { return game.database().snapshot(game.entry().id); }

TEST_F(StoredGameTest, TurnsSavedOneByOneEqualTurnsInMemory) {
  create(groveRules());
  const std::unique_ptr<Position> inMemory = startedPosition(groveRules());
  host::Session& session = inMemory->session();
  std::mt19937 random(11);
  while (session.game().progress().turn < 10) {
    const host::SeatId seat = awaitedOr(session, random() % 2);
    const std::string orders = groveOrders(random);
    session.handIn(seat, host::readSheet(orders, session.seats()));
    session.runTurn();

    StoredGame game(folder);
    game.submit({orders, session.seats()[seat].name});
    game.runTurn();
    ASSERT_TRUE(snapshot::sameContent(headSnapshot(game), snapshot::save(session)));
  }
  StoredGame game(folder);
  for (const Entry& entry : game.database().entriesFromTurn(0)) {
    EXPECT_EQ(replay(game.database(), game.history(), entry), std::nullopt);
  }
}

TEST_F(StoredGameTest, ReplayShowsTheFirstDifference) {
  create(groveRules());
  StoredGame game(folder);
  game.submit({"stops none", game.database().seats(game.entry().id).front().name});
  game.runTurn();
  game.database().connection().execute("DELETE FROM orders");
  EXPECT_THAT(replay(game.database(), game.history(), game.entry()),
              testing::Optional(testing::HasSubstr("the state differs\n  stored: ")));
}

TEST_F(StoredGameTest, UndoPutsBackTheOrdersOfEachRunOfATurnThatWaited) {
  create(groveRules());
  StoredGame game(folder);
  game.runTurn();
  for (const auto& [player, orders] :
       {std::pair{"alice", "pay 5\ncast bolt\npass"}, {"bob", "pass"}, {"alice", "pass"}}) {
    game.submit({orders, player});
    game.runTurn();
  }
  game.submit({"pass", "bob"});
  ASSERT_FALSE(game.runTurn().entry.waiting());
  const std::string finished = headSnapshot(game);

  EXPECT_THAT(game.undo().restoredOrders, testing::UnorderedElementsAre("alice", "bob"));
  EXPECT_EQ(game.entry().turn, 0);
  int runs = 1;
  while (game.runTurn().hasMoreOrders) ++runs;
  EXPECT_EQ(runs, 5);
  EXPECT_TRUE(snapshot::sameContent(headSnapshot(game), finished));
}

TEST_F(StoredGameTest, AFileThatWasReadIsNeverReadAgainEvenIfItStays) {
  create(bankRules());
  deliver("alice.txt", "pay 1");
  StoredGame(folder).runTurn();
  ASSERT_TRUE(std::filesystem::exists(folder / "orders/alice.txt"));
  EXPECT_THAT(StoredGame(folder).status().awaited(), testing::ElementsAre("alice", "bob"));
  StoredGame(folder).runTurn();
  EXPECT_EQ(goldOf(1), 1);
}

TEST_F(StoredGameTest, AFileThatArrivesBeforeTheInboxIsClearedIsKept) {
  create(bankRules());
  deliver("alice.txt", "pay 1");
  StoredGame game(folder);
  game.runTurn();
  deliver("alice.txt", "pay 20");
  game.publish();
  game.runTurn();
  EXPECT_EQ(goldOf(1), 21);
}

TEST_F(StoredGameTest, TheSameFileCanBeDeliveredAgainOnceItIsCleared) {
  create(bankRules());
  StoredGame game(folder);
  for (int turn = 0; turn < 2; ++turn) {
    deliver("alice.txt", "pay 1");
    std::filesystem::last_write_time(folder / "orders/alice.txt", std::filesystem::file_time_type());
    game.runTurn();
    game.publish();
  }
  EXPECT_EQ(goldOf(1), 2);
}

TEST_F(StoredGameTest, ATokenOpensOnePlayer) {
  create(bankRules());
  const StoredGame game(folder);
  std::string token = game.token("BOB");
  EXPECT_EQ(game.playerWithToken(token), "bob");
  EXPECT_EQ(game.playerWithToken(token.substr(1)), std::nullopt);
  EXPECT_EQ(game.playerWithToken(""), std::nullopt);
  token.back() = token.back() == '0' ? '1' : '0';
  EXPECT_EQ(game.playerWithToken(token), std::nullopt);
}

TEST_F(StoredGameTest, KeepsSettingsBesideTheGame) {
  create(bankRules());
  StoredGame(folder).database().setSetting("deadline", "noon");
  EXPECT_EQ(StoredGame(folder).database().setting("deadline"), "noon");
  EXPECT_EQ(StoredGame(folder).database().setting("other"), std::nullopt);
}

TEST(GameFolder, NoNameLeadsOutOfTheReports) {
  const GameFolder folder("g");
  for (const std::string_view name : {"../../x", "/etc/x", "..", ""}) {
    EXPECT_EQ(folder.report(3, name, "txt").lexically_normal().parent_path(), "g/reports/3") << name;
  }
}

TEST_F(StoredGameTest, DamageAnywhereIsRefusedWithoutAWriteOrDoesNoHarm) {
  create(bankRules());
  StoredGame(folder).submit({"pay 7", "alice"});
  const std::string original = readFile(folder / "game.db", SIZE_MAX);
  constexpr size_t kStretch = 256;
  int refused = 0;
  for (size_t place = 0; place < original.size(); place += kStretch) {
    if (original.substr(place, kStretch).find_first_not_of('\0') == std::string::npos) continue;
    const std::string damaged = std::string(original).replace(place, kStretch, kStretch, '\x5A');
    writeFile(folder / "game.db", damaged, {.durable = false});
    try {
      StoredGame(folder).runTurn();
      EXPECT_EQ(goldOf(1), 7) << place;
    } catch (const StorageError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("game.db is damaged")) << place;
      EXPECT_TRUE(readFile(folder / "game.db", SIZE_MAX) == damaged) << place;
      ++refused;
    }
  }
  EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace pbml::storage
