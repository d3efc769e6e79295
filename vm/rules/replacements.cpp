#include "vm/rules/replacements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <span>
#include "vm/world/audit_order.hpp"

namespace pbml::vm {
namespace {

constexpr int64_t kReplacementsInASettling = 1'000'000;

/// Shows the latest links of the chain, oldest first, which is where a loop shows.
Fault endlessReplacement(const GameState& state, const Origin& latest, std::string message) {
  constexpr size_t kLinksShown = 6;
  const auto spanOf = [&](const Origin& link) {
    return state.program.functions[state.world.declarationOf(link.replacer).listeners[link.listener].function].span;
  };
  Diagnostic diagnostic{
      Code::EndlessSettling,
      spanOf(latest),
      std::move(message),
      {},
      Fix{"give the listener a `when` that ends the loop: each new object may replace the event again"}};
  for (const Origin* link = &latest; link != nullptr && diagnostic.notes.size() < kLinksShown;
       link = link->earlier.get()) {
    if (link->listener == kNone) continue;
    diagnostic.notes.push_back(
        {spanOf(*link), fmt::format("replacement {}: {} replaces `{}`", link->length,
                                    state.world.describe(link->replacer), state.program.events[link->event].name)});
  }
  std::reverse(diagnostic.notes.begin(), diagnostic.notes.end());
  return Fault(std::move(diagnostic));
}

}  // namespace

void Replacements::choose(Machine& machine, Calls& calls) {
  catchUp();
  if (open_.empty()) return;
  if (replacingObjects_ == 0) replacingObjects_ = countReplacingObjects();
  std::set<Ref> busy;
  while (!open_.empty() && busy.size() < replacingObjects_) {
    const EventQueue::Index index = open_.front();
    open_.pop_front();
    const EventQueue::Event& event = queue_[index];
    const Choice choice = firstReplacer(machine, event);
    if (choice.replacer == nullptr && !choice.mayChange) {
      anySetAside_ = true;
      continue;
    }
    examined_.push_back(index);
    if (choice.replacer == nullptr || !busy.insert(choice.replacer->object).second) continue;
    const auto& [object, listener] = *choice.replacer;
    const Origin* origin = queue_.replace(index, *listener, object);
    checkLimits(*origin);
    calls.push({.routine = listener->routine,
                .self = object,
                .arguments = queue_.arguments(event).data(),
                .event = event.emission.event,
                .origin = origin});
  }
}

void Replacements::catchUp() {
  if (std::exchange(replacerChangesSeen_, listeners_.replacerChanges()) != replacerChangesSeen_) {
    for (auto& [event, replacers] : replacers_) listReplacers(event, replacers);
    if (std::exchange(anySetAside_, false)) {
      forgetQueue();
      known_ = queue_.size();
      queue_.forEachWaiting([&](EventQueue::Index index) {
        if (admit(index)) open_.push_back(index);
      });
    }
  }
  for (; !examined_.empty(); examined_.pop_back()) {
    const EventQueue::Event& event = queue_[examined_.back()];
    if (!event.replaced) open_.push_front(examined_.back());
    for (uint32_t left = event.substituteCount; left-- > 0;) {
      if (admit(event.firstSubstitute + left)) open_.push_front(event.firstSubstitute + left);
    }
  }
  for (; known_ < queue_.size(); ++known_) {
    if (queue_[known_].root == known_ && admit(known_)) open_.push_back(known_);
  }
}

bool Replacements::admit(EventQueue::Index index) {
  const EventId event = queue_[index].emission.event;
  if (state_.linked.replacersByEvent[event].empty()) return false;
  if (const auto [listed, isNew] = replacers_.try_emplace(event); isNew) listReplacers(event, listed->second);
  return true;
}

void Replacements::listReplacers(EventId event, std::vector<Replacer>& replacers) {
  replacingObjects_ = 0;
  replacers.clear();
  for (const ListenerPlan* listener : state_.linked.replacersByEvent[event]) {
    for (const Ref object : listeners_.everywhere(*listener)) replacers.push_back({object, listener});
  }
  std::stable_sort(replacers.begin(), replacers.end(),
                   [](const Replacer& a, const Replacer& b) { return a.object < b.object; });
  permuteForAudit(state_, std::span(replacers));
}

size_t Replacements::countReplacingObjects() const {
  Buffer<Ref> objects;
  for (const auto& [event, replacers] : replacers_) {
    for (const Replacer& replacer : replacers) objects.push(replacer.object);
  }
  return sortedAndUnique(objects).size();
}

Replacements::Choice Replacements::firstReplacer(Machine& machine, const EventQueue::Event& event) const {
  std::vector<std::pair<Ref, uint32_t>> used;
  for (const Origin* link = event.emission.origin; link != nullptr; link = link->earlier.get()) {
    used.emplace_back(link->replacer, link->listener);
  }
  std::sort(used.begin(), used.end());
  Choice choice;
  for (const Replacer& replacer : replacers_.at(event.emission.event)) {
    if (std::binary_search(used.begin(), used.end(), std::pair(replacer.object, replacer.listener->index))) continue;
    if (!listeners_.hears(*replacer.listener, replacer.object, event.root)) continue;
    choice.mayChange = true;
    if (!conditionHolds(machine, replacer, event)) continue;
    choice.replacer = &replacer;
    break;
  }
  return choice;
}

bool Replacements::conditionHolds(Machine& machine, const Replacer& replacer, const EventQueue::Event& event) const {
  if (replacer.listener->condition == nullptr) return true;
  const std::span<const Slot> arguments = queue_.arguments(event);
  fmt::basic_memory_buffer<Slot, 8> values;
  values.push_back(replacer.object);
  values.append(arguments.data(), arguments.data() + arguments.size());
  try {
    return machine.evaluate(*replacer.listener->condition, {values.data(), values.size()}) != 0;
  } catch (Fault& fault) {
    fault.diagnostic().notes.push_back({{}, "for " + state_.world.describe(replacer.object)});
    throw;
  }
}

void Replacements::checkLimits(const Origin& origin) {
  if (origin.length == Origin::kLongestChain) {
    throw endlessReplacement(state_, origin,
                             fmt::format("one event has led to a chain of {} replacements", Origin::kLongestChain));
  }
  if (++madeInSettling_ == kReplacementsInASettling) {
    throw endlessReplacement(
        state_, origin, fmt::format("events are still being replaced after {} replacements", kReplacementsInASettling));
  }
}

void Replacements::forgetQueue() {
  if (known_ == 0) return;
  open_.clear();
  examined_.clear();
  anySetAside_ = false;
  known_ = 0;
  replacers_.clear();
  replacingObjects_ = 0;
}

}  // namespace pbml::vm
