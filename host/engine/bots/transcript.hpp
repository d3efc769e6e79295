#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "host/engine/orders/strategist.hpp"

namespace pbml::host {

/// What built-in bots chose in one run, by their names: the lines of each occasion, and then a line `end`.
using Transcript = std::map<std::string, std::string>;

void transcribe(Transcript& transcript, const std::string& bot, std::span<const std::string> lines);

/// Chooses as the bots of a transcript did.
class Recital : public Strategist {
 public:
  /// The transcript must outlive it.
  explicit Recital(const Transcript& transcript) : unread_(transcript.begin(), transcript.end()) {}

  std::optional<std::vector<std::string>> choose(vm::Game& game, const Seat& seat, Occasion occasion) override;

 private:
  std::map<std::string_view, std::string_view> unread_;
};

}  // namespace pbml::host
