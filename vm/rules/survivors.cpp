#include "vm/rules/survivors.hpp"

#include <span>

#include "core/debug/assert.hpp"

namespace pbml::vm {

void Survivors::noteEnd(const ListenerPlan& listener, Ref object) {
  if (begun_.contains({listener.id, object})) return;
  horizons_[listener.id][object] = kOpen;
  open_.emplace_back(listener.id, object);
}

void Survivors::closeHorizons(uint32_t queueSize) {
  const size_t count = std::exchange(awaitingExits_, 0);
  for (const auto& [listener, object] : std::span(open_).first(count)) horizons_[listener][object] = queueSize;
  open_.erase(open_.begin(), open_.begin() + static_cast<ptrdiff_t>(count));
}

void Survivors::clear() {
  PBML_ASSERT(open_.empty(), "Events are delivered only when no exit is due.");
  horizons_.clear();
}

const Survivors::Horizons* Survivors::of(const ListenerPlan& listener) const {
  const auto found = horizons_.find(listener.id);
  return found == horizons_.end() ? nullptr : &found->second;
}

bool Survivors::hears(const ListenerPlan& listener, Ref object, uint32_t root) const {
  const Horizons* horizons = of(listener);
  if (horizons == nullptr) return false;
  const auto found = horizons->find(object);
  return found != horizons->end() && root < found->second;
}

}  // namespace pbml::vm
