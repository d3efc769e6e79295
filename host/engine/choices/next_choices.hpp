#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/choices/order_builder.hpp"
#include "host/engine/knowledge/observe.hpp"
#include "host/engine/rules/vocabulary.hpp"

namespace pbml::host {

/// One way to go on with an order in the making.
struct Choice {
  /// The whole order once this is chosen.
  std::string order;
  /// What tells it from the others: `bob's Lamplighter (52)`.
  std::string label;
  /// The id of the object that is chosen, if it is one.
  std::optional<int64_t> object = {};
};

struct OfferedCommand {
  /// Its label and object are those of the subject.
  Choice start;
  const Command* command = nullptr;
};

struct NextChoices {
  /// Null if nothing more can be given.
  const Parameter* parameter = nullptr;
  /// Whether the order is legal as it stands.
  bool mayEnd = false;
  /// Whether the next value is typed, because the values cannot be listed.
  bool takesAnyValue = false;
  /// Both included, if the values are the ints of a range.
  std::optional<std::pair<int64_t, int64_t>> range = {};
  /// Those that lead to a legal order.
  std::vector<Choice> choices = {};
  /// Whether there are more than these.
  bool cutShort = false;
};

/// The subjects and commands with which a legal order begins.
std::vector<OfferedCommand> offeredCommands(OrderBuilder& builder);

/// What may follow the beginning of an order, in the usual form. Throws `Refusal` if no legal order begins so.
NextChoices nextChoices(OrderBuilder& builder, const Vocabulary& vocabulary, const Knower& knower,
                        std::string_view beginning);

}  // namespace pbml::host
