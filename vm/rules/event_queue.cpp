#include "vm/rules/event_queue.hpp"

#include <algorithm>

#include "core/debug/assert.hpp"

namespace pbml::vm {

namespace {

Question questionOf(const GameState& state, const Emission& emission, const Slot* values) {
  const std::vector<Command>& commands = state.world.declarationOf(emission.anchor).questions;
  const auto command = std::ranges::find(commands, emission.event, &Command::event);
  PBML_ASSERT(command != commands.end(), "Every class of the asked object's type has the question.");
  Question question{
      emission.anchor, &*command, {}, emission.origin == nullptr ? nullptr : emission.origin->shared_from_this()};
  for (const TypeId type : state.program.events[emission.event].parameters)
    question.arguments.push_back(Value::of(*values++, state.program.types[type].onHeap()));
  return question;
}

}  // namespace

EventQueue::~EventQueue() { std::for_each(cells_.begin(), cells_.end(), drop); }

void EventQueue::enqueue(std::span<Journal* const> journals) {
  if (events_.empty()) arguments_.clear();
  for (const Journal* journal : journals) {
    for (const Emission& emission : journal->emissions) {
      const Slot* const values = journal->operands.begin() + emission.arguments;
      if (state_.program.events[emission.event].isQuestion) {
        state_.questions.add(questionOf(state_, emission, values));
      } else {
        add(emission, values);
      }
    }
  }
  // Clearing a hash table costs its size, however few entries it has.
  if (!beingReplaced_.empty()) beingReplaced_ = {};
}

void EventQueue::add(Emission emission, const Slot* arguments) {
  const Index index = size();
  emission.arguments = static_cast<uint32_t>(arguments_.size());
  events_.push({emission, index});
  for (const TypeId type : state_.program.events[emission.event].parameters) {
    if (state_.program.types[type].onHeap()) cells_.push(freeze(*arguments));
    arguments_.push(*arguments++);
  }
  if (emission.origin != nullptr) placeByOrigin(index);
}

void EventQueue::placeByOrigin(Index index) {
  Event& event = events_[index];
  const Origin& origin = *event.emission.origin;
  if (event.emission.range->implied && event.emission.event == origin.event) {
    event.emission.range = &origin.range;
    event.emission.anchor = origin.anchor;
  }
  const auto found = beingReplaced_.find(&origin);
  if (found == beingReplaced_.end()) {
    // An answer has emitted it, so it is queued as usual. The question that held the origin is gone.
    origins_.push_back(origin.shared_from_this());
    return;
  }
  Event& replaced = events_[found->second];
  if (replaced.substituteCount == 0) replaced.firstSubstitute = index;
  PBML_ASSERT(replaced.firstSubstitute + replaced.substituteCount == index, "One block's emissions are adjacent.");
  ++replaced.substituteCount;
  event.root = replaced.root;
}

const Origin* EventQueue::replace(Index index, const ListenerPlan& listener, Ref replacer) {
  Event& event = events_[index];
  PBML_ASSERT(!event.replaced, "An event is replaced at most once.");
  event.replaced = true;
  const auto origin = std::make_shared<Origin>();
  if (const Origin* earlier = event.emission.origin) {
    origin->earlier = earlier->shared_from_this();
    origin->length = earlier->length + 1;
  }
  origin->listener = listener.index;
  origin->replacer = replacer;
  origin->event = event.emission.event;
  origin->range = *event.emission.range;
  origin->anchor = event.emission.anchor;
  origins_.push_back(origin);
  beingReplaced_.emplace(origin.get(), index);
  return origin.get();
}

void EventQueue::clear() {
  events_.clear();
  origins_.clear();
  while (!cells_.empty()) state_.world.retire(cells_.pop());
}

}  // namespace pbml::vm
