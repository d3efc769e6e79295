#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/engine/orders/order_error.hpp"
#include "host/engine/orders/resolver.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/orders/state.hpp"

namespace pbml::host {

/// All that a player is told of an `OrderError`.
inline constexpr std::string_view kFailedInRules = "the rules could not carry it out; the host has the details";

void refuse(OrderRecord& record, std::string reason);

/// The phase or step that a `pass` lasts until, or null for a single one. Throws `Refusal`.
const StepRange* passTarget(const Vocabulary& vocabulary, std::string_view line);

/// Files one batch of a player's lines among their orders for the turn. It deals with `stops`, `repeat` and `cancel`
/// on the spot, and leaves passes and commands waiting.
class OrderIntake {
 public:
  OrderIntake(vm::Game& game, const Vocabulary& vocabulary, const Sender& sender, Resolver& resolver, Seat& seat,
              std::vector<OrderError>& errors)
      : game_(game), vocabulary_(vocabulary), sender_(sender), resolver_(resolver), seat_(seat), errors_(errors) {}

  /// Sets the standing orders aside.
  void begin();
  /// Of a clean line that is not empty.
  void file(int64_t line, std::string text);
  /// Refuses it whole if there is an objection.
  void fileSheet(const OrderSheet& sheet, const std::string& objection);
  /// Puts the standing orders that are left after the others.
  void finish();

  /// Reads a bot's answer at a priority stop, apart from any batch. Nothing if it has no place there.
  std::optional<OrderRecord> readAtStop(std::string text);

 private:
  void rewrite(OrderRecord& record);
  /// False if the record has been put elsewhere.
  bool interpret(OrderRecord& record);
  void repeat(OrderRecord& record);
  void cancel(std::string_view what);
  void setStops(std::string_view names);
  bool isCancelled(size_t index);

  vm::Game& game_;
  const Vocabulary& vocabulary_;
  const Sender& sender_;
  Resolver& resolver_;
  Seat& seat_;
  std::vector<OrderError>& errors_;
  std::vector<OrderRecord> standing_;

  // A `cancel` is noted with the number of standing orders that were given before it, and all take effect in one sweep.
  size_t cancelledAll_ = 0;
  std::map<const Verb*, size_t> cancelledByVerb_;
  /// By the keys of a name and a path of devices, and then by an id and such a path.
  std::map<std::pair<std::string, std::string>, size_t> cancelledByAddress_;
  std::map<std::pair<int64_t, std::string>, size_t> cancelledByObject_;
};

}  // namespace pbml::host
