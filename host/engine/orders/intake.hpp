#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <span>
#include "host/engine/orders/order_error.hpp"
#include "host/engine/orders/resolver.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/orders/standing_orders.hpp"
#include "host/engine/state/state.hpp"

namespace pbml::host {

/// All that a player is told of an `OrderError`.
inline constexpr std::string_view kFailedInRules = "the rules could not carry it out; the host has the details";

void refuse(OrderRecord& record, std::string reason);

/// Refuses a line that cannot be understood.
void refuse(OrderRecord& record, const Refusal& refusal);

/// The phase or step that a `pass` lasts until, or null for a single one. Throws `Refusal`.
const StepRange* passTarget(const Vocabulary& vocabulary, std::string_view line);

/// Files one batch of a player's lines among their orders for the turn. It deals with `stops`, `repeat` and `cancel`
/// on the spot, and leaves passes and commands waiting.
class OrderIntake {
 public:
  OrderIntake(vm::Game& game, const Vocabulary& vocabulary, const Sender& sender, Resolver& resolver, Seat& seat,
              std::vector<OrderError>& errors)
      : game_(game),
        vocabulary_(vocabulary),
        sender_(sender),
        resolver_(resolver),
        seat_(seat),
        errors_(errors),
        standing_(vocabulary, resolver, game.world().numberOf(sender.player)),
        steps_(game.limits().steps) {}

  /// Sets the standing orders aside.
  void begin();
  /// Takes a clean line that is not empty. Gives false once the limit on orders is reached.
  bool file(const SheetLine& line);
  /// Refuses them all if there is an objection.
  void fileAll(std::span<const SheetLine> lines, const std::string& objection);
  /// Puts the standing orders that are left after the others. Returns those of this batch that a later line cancels.
  std::vector<OrderRecord> finish(bool isFirstBatch);

  /// Reads a bot's answer at a priority stop or to a question, apart from any batch. Nothing if it has no place there.
  std::optional<OrderRecord> readAtStop(const SheetLine& line);

 private:
  /// False if the line is no order.
  bool rewrite(OrderRecord& record);
  /// False if the record has been put elsewhere.
  bool interpret(OrderRecord& record);
  /// Drops the passes, priority orders and answers that were sent ahead in this turn.
  void takeBackQueued();
  void setStops(std::string_view names);
  bool meansNoOrders(std::string_view line) const;
  void renumberClashingLines(std::span<const size_t> batches);

  vm::Game& game_;
  const Vocabulary& vocabulary_;
  const Sender& sender_;
  Resolver& resolver_;
  Seat& seat_;
  std::vector<OrderError>& errors_;
  StandingOrders standing_;
  /// What `rewriteOrder` has left for the whole batch.
  vm::StepBudget steps_;
  size_t ordersFiled_ = 0;
  /// Where this batch begins among the seat's orders.
  size_t firstNew_ = 0;
};

}  // namespace pbml::host
