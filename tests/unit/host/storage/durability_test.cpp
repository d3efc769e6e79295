#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <thread>

#include "core/io/file.hpp"
#include "tests/unit/host/storage/faulty_disk.hpp"
#include "tests/unit/host/storage/fixtures.hpp"

namespace pbml::storage {
namespace {

using Fault = FaultyDisk::Fault;
using Change = std::function<void(StoredGame&)>;

void runAndPublishTurn(StoredGame& game) {
  game.runTurn();
  game.publish();
}

class DurabilityTest : public GameFolderTest, public testing::WithParamInterface<Fault> {
 protected:
  /// Makes a change on a disk that fails at that operation. False if the change needed fewer.
  bool suffer(int operation, const Change& change) const {
    if (GetParam() != Fault::Killed) return attempt(operation, change);
    const pid_t child = ::fork();
    if (child == 0) ::_exit(attempt(operation, change) ? 1 : 0);
    int status = 0;
    ::waitpid(child, &status, 0);
    EXPECT_TRUE(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) << status;
    return status != 0;
  }

  /// What can be seen of the game, once its file has been checked.
  std::string observe() const {
    StoredGame game(folder);
    game.database().verify();
    std::string seen = std::to_string(game.entry().rules) + markOf(game.submittedOrders("alice"));
    game.inspect([&](host::Session& session) { seen += dumpOf(session); });
    return seen;
  }

  /// Tries the change with a fault at each operation in turn, always on the game as it is now.
  void expectAllOrNothing(const Change& change) const {
    const std::string original = readFile(folder / "game.db", SIZE_MAX);
    const auto putBack = [&] { writeFile(folder / "game.db", original, {.durable = false}); };
    const std::string before = observe();
    suffer(INT32_MAX, change);
    const std::string after = observe();
    ASSERT_NE(before, after);
    int operation = 0;
    for (putBack(); suffer(operation, change); putBack()) {
      ASSERT_THAT(observe(), testing::AnyOf(before, after)) << "operation " << operation;
      ++operation;
    }
    EXPECT_GT(operation, 10);
  }

 private:
  bool attempt(int operation, const Change& change) const {
    const FaultyDisk disk(GetParam(), operation);
    try {
      StoredGame game(folder);
      change(game);
      EXPECT_FALSE(disk.struck()) << "operation " << operation << " failed in silence";
    } catch (const StorageError& error) {
      EXPECT_THAT(error.what(),
                  testing::AllOf(testing::HasSubstr("game.db"), testing::Not(testing::HasSubstr("damaged"))));
    }
    return disk.struck();
  }
};

TEST_P(DurabilityTest, ATurnHappensWhollyOrNotAtAllAndUsesOrdersOnce) {
  create(bankRules());
  StoredGame(folder).submit({"pay 1", "alice"});
  const std::string original = readFile(folder / "game.db", SIZE_MAX);
  std::set<int64_t> turnsSeen;
  bool struck = true;
  for (int operation = 0; struck; ++operation) {
    writeFile(folder / "game.db", original, {.durable = false});
    deliver("bob.txt", "pay 10");
    struck = suffer(operation, runAndPublishTurn);

    const FaultyDisk quickDisk(Fault::Once, INT32_MAX);
    StoredGame game(folder);
    if (struck) turnsSeen.insert(game.entry().turn);
    runAndPublishTurn(game);
    ASSERT_EQ(goldOf(1), 1) << "operation " << operation;
    ASSERT_EQ(goldOf(2), 10) << "operation " << operation;
    ASSERT_THAT(game.reportText("bob", "text", 1), testing::HasSubstr("pay 10"));
    ASSERT_TRUE(std::filesystem::is_empty(folder / "orders"));
  }
  EXPECT_THAT(turnsSeen, testing::ElementsAre(0, 1));
}

TEST_P(DurabilityTest, ASubmissionReplacesTheEarlierOneWhollyOrNotAtAll) {
  create(bankRules());
  StoredGame(folder).submit({"pay 1", "alice"});
  expectAllOrNothing([](StoredGame& game) { game.submit({"pay 2", "alice"}); });
}

TEST_P(DurabilityTest, AnUndoHappensWhollyOrNotAtAll) {
  create(bankRules());
  deliver("alice.txt", "pay 1");
  StoredGame(folder).runTurn();
  expectAllOrNothing([](StoredGame& game) { game.undo(); });
}

TEST_P(DurabilityTest, AnUpgradeHappensWhollyOrNotAtAll) {
  create(bankRules());
  const Rulebook renamed = rulebookOf("class Player { int coins was gold; }");
  expectAllOrNothing([&](StoredGame& game) { game.upgrade(renamed, {}); });
}

std::string nameOfFault(const testing::TestParamInfo<Fault>& disk) {
  constexpr std::array kNames = {"Once", "Broken", "Full", "Killed"};
  return kNames[static_cast<size_t>(disk.param)];
}

INSTANTIATE_TEST_SUITE_P(Disks, DurabilityTest, testing::Values(Fault::Once, Fault::Broken, Fault::Full, Fault::Killed),
                         nameOfFault);

using ConcurrencyTest = GameFolderTest;

TEST_F(ConcurrencyTest, NoAcknowledgedOrderIsLostWhileTurnsRun) {
  constexpr int kTurnsEach = 6;
  create(bankRules());
  // The last that each player was told is kept for each turn.
  std::array<std::map<int64_t, int64_t>, 2> acknowledged;
  const auto submitOften = [&](size_t seat, const std::string& name) {
    StoredGame game(folder);
    for (int64_t amount = 1; amount <= 20; ++amount) {
      acknowledged[seat][game.submit({"pay " + std::to_string(amount), name}).turn] = amount;
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
  };
  const auto runOften = [&] {
    StoredGame game(folder);
    for (int turn = 0; turn < kTurnsEach; ++turn) {
      runAndPublishTurn(game);
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
  };
  {
    const std::array threads = {std::jthread(submitOften, 0, "alice"), std::jthread(submitOften, 1, "bob"),
                                std::jthread(runOften), std::jthread(runOften)};
  }
  EXPECT_EQ(StoredGame(folder).runTurn().entry.turn, 2 * kTurnsEach + 1);
  for (size_t seat = 0; seat < acknowledged.size(); ++seat) {
    int64_t total = 0;
    for (const auto& [turn, amount] : acknowledged[seat]) total += amount;
    EXPECT_EQ(goldOf(static_cast<int64_t>(seat) + 1), total);
  }
}

TEST_F(ConcurrencyTest, OfTwoWhoMeanToRunOneTurnOnlyOneDoes) {
  create(bankRules());
  StoredGame first(folder);
  StoredGame second(folder);
  first.runTurn(1);
  EXPECT_THROW(second.runTurn(1), Refusal);
  EXPECT_EQ(second.entry().turn, 1);
}

TEST_F(ConcurrencyTest, ASecondRunLockIsRefusedUntilTheFirstIsGone) {
  const GameFolder place(folder);
  {
    const RunLock first(place);
    EXPECT_THROW(RunLock{place}, StorageError);
  }
  EXPECT_NO_THROW(RunLock{place});
}

}  // namespace
}  // namespace pbml::storage
