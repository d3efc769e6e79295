#include "host/engine/choices/legal_orders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include <span>
#include "core/text/typed_text.hpp"
#include "vm/choices/appearance.hpp"
#include "vm/choices/terms.hpp"
#include "vm/value/list.hpp"

namespace pbml::host {
namespace {

std::vector<std::string> argumentsWritten(const vm::World& world, const vm::Draft& draft) {
  std::vector<std::string> words;
  const std::vector<Parameter>& parameters = draft.command().parameters;
  const auto write = [&](const Parameter& parameter, vm::Slot value) {
    words.push_back(vm::argumentText(world, vm::itemTypeOf(world.program(), parameter), value));
  };
  for (size_t index = draft.command().filled; index < std::min(draft.arguments().size(), draft.firstOmitted());
       ++index) {
    if (world.program().types[parameters[index].type].kind != TypeKind::List)
      write(parameters[index], draft.arguments()[index].slot());
  }
  for (const vm::Value& item : draft.items()) write(parameters.back(), item.slot());
  return words;
}

/// Commands of one name in two active states are written alike.
bool hasNamesake(std::span<const Offer> offers, size_t index) {
  const auto isOfOther = [&](const Offer& other) { return other.subject != offers[index].subject; };
  const auto isNamesake = [&](const Offer& other) { return other.command->name == offers[index].command->name; };
  const auto before = offers.rend() - static_cast<ptrdiff_t>(index);
  const auto after = offers.begin() + static_cast<ptrdiff_t>(index) + 1;
  return std::any_of(before, std::find_if(before, offers.rend(), isOfOther), isNamesake) ||
         std::any_of(after, std::find_if(after, offers.end(), isOfOther), isNamesake);
}

}  // namespace

WrittenOrder writeOrder(const vm::World& world, vm::Ref player, const vm::Draft& draft) {
  const Command& command = draft.command();
  WrittenOrder order{command.name, world.numberOf(command.isQuestion() ? player : draft.subject()), &command,
                     argumentsWritten(world, draft)};
  const bool needsSubject = draft.subject() == player
                                ? std::ranges::find(kOrderKeywords, keyOf(command.name)) != kOrderKeywords.end()
                                : !command.isQuestion();
  if (needsSubject) order.text = fmt::format("{}: {}", order.subject, command.name);
  for (const std::string& word : order.arguments) order.text.append(" ").append(word);
  return order;
}

LegalOrders listLegalOrders(OrderBuilder& builder) {
  constexpr int64_t kMostChoicesTried = 5'000'000;
  LegalOrders legal;
  int64_t effort = kMostChoicesTried;
  std::unordered_set<std::string> ofNamesakes;
  const std::span<const Offer> offers = builder.offers();
  for (size_t index = 0; index < offers.size() && legal.complete; ++index) {
    if (!builder.isListable(offers[index])) continue;
    const bool mayRepeat = hasNamesake(offers, index);
    vm::Draft& draft = builder.begin(offers[index], vm::Draft::ItemOrder::OfDomain);
    const auto overflows = [&] {
      if (!draft.complete() || !builder.passesTrial()) return false;
      if (legal.orders.size() == kMostLegalOrders) return true;
      WrittenOrder order = writeOrder(builder.game().world(), builder.player(), draft);
      // A long list costs as much to write as to choose.
      effort -= draft.itemCount();
      if (!mayRepeat || ofNamesakes.insert(order.text).second) legal.orders.push_back(std::move(order));
      return false;
    };
    legal.complete = !draft.search(overflows, effort);
  }
  return legal;
}

}  // namespace pbml::host
