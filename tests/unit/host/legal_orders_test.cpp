// Bots that give random legal orders play the sequential examples. Each position is checked in several ways.

#include "host/engine/choices/legal_orders.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <future>
#include <random>
#include <set>

#include "compiler/input/load_world.hpp"
#include "host/engine/choices/order_builder.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "tests/unit/host/table.hpp"

namespace pbml::host {
namespace {

std::unique_ptr<Rules> exampleRules(const std::string& name, const vm::OptionValues& options = {}) {
  WorldFiles files = loadWorld(PBML_SOURCE_DIR "/examples/" + name);
  RulesOptions chosen;
  chosen.values = options;
  return std::make_unique<Rules>(compile(files).program, chosen);
}

std::unique_ptr<Rules> cunningDuel() {
  return exampleRules("duel", {{"FIRST_DECK", "Cunning"}, {"SECOND_DECK", "Cunning"}});
}

void runWith(Session& session, SeatId seat, const std::string& orders) {
  session.handIn(seat, readSheet(orders, session.seats()));
  session.runTurn();
}

class RandomGame {
 public:
  RandomGame(const Rules& rules, uint32_t seed) : table_(rules), dice_(seed) {
    if (rules.vocabulary().hasPriority()) session().runTurn();
    look();
  }

  Session& session() { return table_.session; }
  SeatId mover() const { return mover_; }
  const std::vector<WrittenOrder>& listed() const { return listed_; }
  bool isAsking() { return session().game().progress().asking; }

  template <typename Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[dice_() % items.size()];
  }

  /// Leaves out the orders that give up, so that the game goes on.
  std::string chooseOrder() {
    std::vector<std::string> moves;
    for (const WrittenOrder& order : listed_) {
      if (!std::set<std::string>{"resign", "draw", "concede"}.contains(order.command->name))
        moves.push_back(order.text);
    }
    return moves.empty() ? "pass" : pick(moves);
  }

  void play(const std::string& order) {
    runWith(session(), mover_, order);
    if (session().isOver()) return;
    if (session().rules().vocabulary().hasPriority() && !session().isWaiting()) session().runTurn();
    look();
  }

  /// Whether the order is accepted now, on a copy. An answer runs only when the other player has given theirs.
  bool accepts(const std::string& order) {
    const std::unique_ptr<Session> copy = session().fork();
    if (copy->waitingFor().size() > 1) copy->handIn(1 - mover_, readSheet("no answer", copy->seats()));
    runWith(*copy, mover_, order);
    const std::vector<OrderRecord>& records = copy->seats()[mover_].orders;
    return !records.empty() && records.back().text == order && records.back().status == OrderStatus::Accepted;
  }

 private:
  void look() {
    const std::vector<SeatId> awaited = session().waitingFor();
    mover_ = !awaited.empty() ? awaited.front() : session().mustOrder(kAnn) ? kAnn : kBob;
    OrderBuilder builder;
    session().openBuilder(builder, mover_);
    listed_ = listLegalOrders(builder).orders;
  }

  Table table_;
  std::mt19937 dice_;
  SeatId mover_ = kAnn;
  std::vector<WrittenOrder> listed_;
};

/// The same for any order of a list's items.
std::string selectionOf(const WrittenOrder& order) {
  return fmt::format("{} {} {}", order.text.find(':') == std::string::npos ? 0 : order.subject, order.command->name,
                     fmt::join(std::multiset(order.arguments.begin(), order.arguments.end()), " "));
}

/// An order that was once legal, with the subject or one argument of another.
WrittenOrder crossed(WrittenOrder order, const WrittenOrder& other) {
  const bool hasSubject = order.text.find(':') != std::string::npos;
  if (!order.arguments.empty() && !other.arguments.empty()) {
    order.arguments.back() = other.arguments.back();
  } else if (hasSubject && other.text.find(':') != std::string::npos) {
    order.subject = other.subject;
  }
  order.text = fmt::format("{}{}{}{}", hasSubject ? fmt::format("{}: ", order.subject) : "", order.command->name,
                           order.arguments.empty() ? "" : " ", fmt::join(order.arguments, " "));
  return order;
}

struct Tried {
  int listed = 0;
  int leftOut = 0;
};

void tryOrders(RandomGame& game, const std::vector<WrittenOrder>& earlier, Tried& tried) {
  std::set<std::string> selections;
  for (const WrittenOrder& order : game.listed()) {
    selections.insert(selectionOf(order));
    ASSERT_TRUE(game.accepts(order.text)) << order.text;
    ++tried.listed;
  }
  for (int attempt = 0; attempt < 8; ++attempt) {
    const WrittenOrder& model = game.pick(attempt % 2 == 0 ? earlier : game.listed());
    const WrittenOrder order = crossed(model, game.pick(earlier));
    // An order that is sent ahead of its question or its priority waits for it.
    if (selections.contains(selectionOf(order)) || order.command->isQuestion() != game.isAsking()) continue;
    if (game.isAsking() && order.command != game.listed().front().command) continue;
    ASSERT_FALSE(game.accepts(order.text)) << order.text;
    ++tried.leftOut;
  }
}

void checkListings(const Rules& rules, uint32_t games, int positions) {
  Tried tried;
  for (uint32_t seed = 0; seed < games; ++seed) {
    RandomGame game(rules, seed);
    std::vector<WrittenOrder> earlier;
    for (int position = 0; position < positions && !game.session().isOver(); ++position) {
      SCOPED_TRACE(fmt::format("seed {}, position {}", seed, position));
      earlier.insert(earlier.end(), game.listed().begin(), game.listed().end());
      ASSERT_NO_FATAL_FAILURE(tryOrders(game, earlier, tried));
      game.play(game.chooseOrder());
    }
  }
  EXPECT_GT(tried.listed, 100);
  EXPECT_GT(tried.leftOut, 5);
}

TEST(LegalOrders, AreExactlyThoseAcceptedInChess) { checkListings(*exampleRules("chess"), 1, 60); }
TEST(LegalOrders, AreExactlyThoseAcceptedInConnectFour) { checkListings(*exampleRules("connect-four"), 20, 42); }
TEST(LegalOrders, AreExactlyThoseAcceptedInDuel) { checkListings(*cunningDuel(), 1, 400); }

// A copy that runs on another thread, a game that is restored, and the one in memory all go on alike.
TEST(Fork, GoesOnLikeASavedGameAndTheOriginalAtEveryQuestionAndPriority) {
  const std::unique_ptr<Rules> rules = cunningDuel();
  std::set<std::string> questions;
  for (uint32_t seed = 0; seed < 2; ++seed) {
    RandomGame game(*rules, seed);
    for (int position = 0; position < 400 && !game.session().isOver(); ++position) {
      if (game.isAsking()) questions.insert(game.listed().front().command->name);
      const std::string order = game.chooseOrder();
      const auto bytesAfter = [&order, seat = game.mover()](Session& session) {
        runWith(session, seat, order);
        if (!session.isOver() && !session.isWaiting()) session.runTurn();
        return snapshot::save(session);
      };
      Session restored(*rules, game.session().game().optionsForFork());
      snapshot::restore(restored, snapshot::save(game.session()));
      const std::unique_ptr<Session> copy = game.session().fork();
      std::future<std::string> copied = std::async(std::launch::async, [&] { return bytesAfter(*copy); });
      game.play(order);
      const std::string original = snapshot::save(game.session());
      ASSERT_TRUE(copied.get() == original) << "seed " << seed << ", position " << position;
      ASSERT_TRUE(bytesAfter(restored) == original) << "seed " << seed << ", position " << position;
    }
  }
  EXPECT_GE(questions.size(), 2U);
}

}  // namespace
}  // namespace pbml::host
