#pragma once

#include <string>
#include <vector>

#include "host/engine/choices/order_builder.hpp"

namespace pbml::host {

inline constexpr size_t kMostLegalOrders = 100'000;

/// An order in the usual form.
struct WrittenOrder {
  /// `17: send 4 3`, without the subject for the player's own command or an answer.
  std::string text;
  /// Of an answer, the player.
  int64_t subject = 0;
  const Command* command = nullptr;
  /// Those that the player gives, as they stand in `text`, with one for each item of a list.
  std::vector<std::string> arguments;
};

/// As far as the draft has got.
WrittenOrder writeOrder(const vm::World& world, vm::Ref player, const vm::Draft& draft);

struct LegalOrders {
  /// By subject, command and the order of each domain, with each selection of a list once.
  std::vector<WrittenOrder> orders;
  /// False if there are more than `kMostLegalOrders`, or far too many others to be tried.
  bool complete = true;
};

LegalOrders listLegalOrders(OrderBuilder& builder);

}  // namespace pbml::host
