// What a running game reads.

#include "core/text/utf8.hpp"
#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/frontends/mail/incoming.hpp"
#include "host/frontends/mail/order_finder.hpp"
#include "tests/fuzz/games.hpp"
#include "tests/fuzz/targets.hpp"
#include "vm/value/fault.hpp"

namespace pbml::fuzz {
namespace {

/// A state is either refused, or fit to be saved and played on. It may be one in which the rules fail.
template <typename Fill>
void playIfAccepted(Fill fill) {
  const std::unique_ptr<host::Session> game = emptyGame(sampleRules());
  try {
    try {
      fill(*game);
    } catch (const snapshot::BadState& refusal) {
      return expect(*refusal.what() != '\0', "a refusal has a reason");
    }
    playOn(*game);
  } catch (const vm::Fault& fault) {
    expect(*fault.what() != '\0', "a run-time error has a message");
  }
}

}  // namespace

// No order may stop a turn, so this catches nothing.
void fuzzOrders(std::string_view bytes) {
  static const std::unique_ptr<host::Session> start = startedGame(sampleRules());
  static const std::string before = dumpOf(*start);
  const std::unique_ptr<host::Session> game = start->fork();
  const host::OrderSheet sheet = host::readSheet(bytes, game->seats());
  if (!host::misfit(sheet, game->seats(), 0, game->turnToOrder()).empty()) return;
  game->check(0, sheet);
  const bool isThorough = deservesSlowChecks(bytes);
  expect(!isThorough || dumpOf(*game) == before, "checking orders changes nothing");
  game->handIn(0, sheet);
  game->handIn(1, host::readSheet("stops none\npass until END", game->seats()));
  game->runTurn();
  if (isThorough) playOn(*game);
}

void fuzzMail(std::string_view bytes) {
  if (!mail::isMail(bytes)) return;
  try {
    const mail::Received message = mail::parseMail(bytes);
    expect(mail::ownWordsOf(message).size() <= mail::kMaxMailBytes, "a message holds no more than it could");
    const std::vector<host::Seat> seats = {{"ann"}, {"bob"}};
    for (const host::SheetLine& line : host::readSheet(mail::findOrders(message, seats, false), seats).lines)
      expect(isValidUtf8(line.text), "orders are UTF-8");
  } catch (const storage::Refusal& refusal) {
    expect(*refusal.what() != '\0', "a refusal has a reason");
  }
}

void fuzzSnapshot(std::string_view bytes) {
  snapshot::Writer envelope;
  envelope.raw(bytes);
  playIfAccepted([&](host::Session& game) { snapshot::restore(game, envelope.finish()); });
}

void fuzzDump(std::string_view bytes) {
  // A dump is refused unless it is of the game's turn, and the kept ones are of turn 1.
  static const std::unique_ptr<host::Session> current = [] {
    std::unique_ptr<host::Session> game = startedGame(sampleRules());
    game->runTurn();
    return game;
  }();
  playIfAccepted([&](host::Session& game) { snapshot::load(game, bytes, *current); });
}

}  // namespace pbml::fuzz
