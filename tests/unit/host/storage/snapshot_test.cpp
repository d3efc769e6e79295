#include "host/engine/snapshot/snapshot.hpp"

#include <gmock/gmock.h>

#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "tests/unit/host/storage/fixtures.hpp"

namespace pbml::storage {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::unique_ptr<Position> restoredFrom(const Rulebook& rulebook, std::string_view bytes) {
  std::unique_ptr<Position> position = emptyPosition(rulebook);
  snapshot::restore(position->session(), bytes);
  return position;
}

std::string contentOf(std::string_view bytes) {
  std::string content;
  for (snapshot::Reader reader(bytes); !reader.atEnd();) content += reader.some(SIZE_MAX);
  return content;
}

std::string sealed(std::string_view content) {
  snapshot::Writer writer;
  writer.raw(content);
  return writer.finish();
}

TEST(SnapshotStream, KeepsNumbersAndTextAcrossBlocks) {
  constexpr std::array<int64_t, 7> kNumbers = {0, -1, 63, 64, -65, INT64_MAX, INT64_MIN};
  constexpr int kRepeats = 5000;
  const std::string longText(300'000, 'x');
  snapshot::Writer writer;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (const int64_t number : kNumbers) writer.integer(number);
    writer.word(0x0123456789ABCDEF);
  }
  writer.text(longText);
  const std::string bytes = writer.finish();

  snapshot::Reader reader(bytes);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (const int64_t number : kNumbers) ASSERT_EQ(reader.integer(), number);
    ASSERT_EQ(reader.word(), 0x0123456789ABCDEFU);
  }
  EXPECT_EQ(reader.text(), longText);
  EXPECT_TRUE(reader.atEnd());
}

TEST(SnapshotStream, ComparesContent) {
  EXPECT_TRUE(snapshot::sameContent(sealed("abc"), sealed("abc")));
  EXPECT_FALSE(snapshot::sameContent(sealed("abc"), sealed("abd")));
  EXPECT_FALSE(snapshot::sameContent(sealed("abc"), sealed("ab")));
  EXPECT_FALSE(snapshot::sameContent(sealed("ab"), sealed("abc")));
}

TEST(Snapshot, AGameRestoredAfterEveryRunEqualsOneInMemory) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    const std::unique_ptr<Position> unbroken = startedPosition(groveRules());
    std::string bytes = snapshot::save(unbroken->session());
    while (unbroken->session().game().progress().turn < 15) {
      const std::unique_ptr<Position> resumed = restoredFrom(groveRules(), bytes);
      const host::SeatId seat = awaitedOr(unbroken->session(), random() % 2);
      const std::string orders = groveOrders(random);
      for (host::Session* session : {&unbroken->session(), &resumed->session()}) {
        session->handIn(seat, host::readSheet(orders, session->seats()));
        session->runTurn();
      }
      bytes = snapshot::save(resumed->session());
      ASSERT_EQ(dumpOf(resumed->session()), dumpOf(unbroken->session())) << "seed " << seed;
      ASSERT_TRUE(bytes == snapshot::save(unbroken->session())) << "seed " << seed;
    }
  }
}

TEST(Snapshot, TheGroveHasEveryKindOfRecord) {
  const std::unique_ptr<Position> position = busyGrove();
  const vm::Checkpoint checkpoint = position->session().game().checkpoint();
  EXPECT_TRUE(checkpoint.progress.waiting());
  EXPECT_FALSE(checkpoint.votes.empty());
  EXPECT_FALSE(checkpoint.effects.activations.empty());
  EXPECT_FALSE(checkpoint.effects.homeless.empty());
}

TEST(Snapshot, LoadingADumpChangesNothing) {
  const std::unique_ptr<Position> original = busyGrove();
  const std::unique_ptr<Position> loaded = emptyPosition(groveRules());
  snapshot::load(loaded->session(), dumpOf(original->session()), original->session());
  EXPECT_EQ(dumpOf(loaded->session()), dumpOf(original->session()));
  EXPECT_TRUE(snapshot::save(loaded->session()) == snapshot::save(original->session()));
}

TEST(Snapshot, UpgradingToTheSameRulesChangesNothing) {
  const std::string bytes = snapshot::save(busyGrove()->session());
  const std::unique_ptr<Position> upgraded = emptyPosition(groveRules());
  snapshot::Losses losses;
  snapshot::upgrade(upgraded->session(), bytes, losses);
  EXPECT_EQ(dumpOf(upgraded->session()), dumpOf(restoredFrom(groveRules(), bytes)->session()));
}

TEST(Snapshot, TellsNegativeZeroFromZero) {
  const Rulebook rules =
      rulebookOf("class A { float[] xs; } class World { enter { new A { xs: [0.0] }; new A { xs: [0.0 * -1.0] }; } }");
  const std::string bytes = snapshot::save(startedPosition(rules)->session());
  EXPECT_THAT(dumpOf(restoredFrom(rules, bytes)->session()), HasSubstr(R"("xs": [-0.0])"));
}

TEST(Snapshot, StoresASharedValueOnce) {
  const Rulebook rules =
      rulebookOf("class A { int[] xs = [i for i in 0..1000]; } class World { enter { for (i in 0..1000) new A {}; } }");
  EXPECT_LT(contentOf(snapshot::save(startedPosition(rules)->session())).size(), 10'000U);
}

TEST(Snapshot, RefusesAnyChangedOrMissingByte) {
  const std::string bytes = snapshot::save(startedPosition(bankRules())->session());
  for (size_t place = 0; place < bytes.size(); ++place) {
    std::string changed = bytes;
    changed[place] = static_cast<char>(changed[place] ^ 1);
    EXPECT_THROW(restoredFrom(bankRules(), changed), snapshot::BadState) << place;
    EXPECT_THROW(restoredFrom(bankRules(), bytes.substr(0, place)), snapshot::BadState) << place;
  }
}

TEST(Snapshot, NamesANewerFormat) {
  std::string bytes = snapshot::save(startedPosition(bankRules())->session());
  bytes[8] = snapshot::kFormat + 1;
  EXPECT_THAT([&] { restoredFrom(bankRules(), bytes); }, ThrowsMessage<snapshot::NewerFormat>(HasSubstr("format 3")));
}

TEST(Snapshot, DamageBehindAGoodChecksumIsRefusedOrGivesAPlayableGame) {
  const std::string content = contentOf(snapshot::save(busyGrove()->session()));
  std::mt19937 random(7);
  int refused = 0;
  int played = 0;
  for (size_t place = 0; place < content.size(); ++place) {
    std::string changed = content;
    changed[place] = static_cast<char>(random() % 2 == 0 ? random() % 4 : random());
    try {
      const std::unique_ptr<Position> position = restoredFrom(groveRules(), sealed(changed));
      position->with([](host::Session& session) {
        host::makeReport(session, 0);
        session.handIn(awaitedOr(session, 0), host::readSheet("cast x\npass", session.seats()));
        if (!session.isOver()) session.runTurn();
        restoredFrom(groveRules(), snapshot::save(session));
      });
      ++played;
    } catch (const snapshot::BadState&) {
      ++refused;
    } catch (const RulesFailure&) {
      ++played;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_GT(played, 100);
}

TEST(Snapshot, RefusesOrLoadsEveryDamagedDump) {
  const std::unique_ptr<Position> original = startedPosition(groveRules());
  const std::string text = dumpOf(original->session());
  int refused = 0;
  for (size_t place = 0; place < text.size(); ++place) {
    std::string changed = text;
    changed[place] = "9-[x"[place % 4];
    try {
      snapshot::load(emptyPosition(groveRules())->session(), changed, original->session());
    } catch (const snapshot::BadState&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, std::ssize(text) * 3 / 4);
}

}  // namespace
}  // namespace pbml::storage
