#include "host/engine/bots/transcript.hpp"

#include <algorithm>

namespace pbml::host {

namespace {

/// It is a keyword, so no order is written like it.
constexpr std::string_view kEndOfOccasion = "end";

}  // namespace

void transcribe(Transcript& transcript, const std::string& bot, std::span<const std::string> lines) {
  std::string& text = transcript[bot];
  for (const std::string& line : lines) text.append(line).push_back('\n');
  text.append(kEndOfOccasion).push_back('\n');
}

std::optional<std::vector<std::string>> Recital::choose(vm::Game& /*game*/, const Seat& seat, Occasion /*occasion*/) {
  const auto found = unread_.find(seat.name);
  if (found == unread_.end()) return std::nullopt;
  std::vector<std::string> lines;
  for (std::string_view& text = found->second; !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line == kEndOfOccasion) break;
    lines.emplace_back(line);
  }
  return lines;
}

}  // namespace pbml::host
