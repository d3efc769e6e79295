#include "cli/common/progress_bar.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/common/console.hpp"

namespace pbml::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{400};
constexpr std::chrono::milliseconds kBetweenDraws{100};

}  // namespace

ProgressBar::ProgressBar(std::string unit, uint64_t total)
    : unit_(std::move(unit)), total_(total), nextDraw_(std::chrono::steady_clock::now() + kFirstDraw) {}

ProgressBar::~ProgressBar() { showStatusLine(""); }

void ProgressBar::advance(uint64_t count) {
  if (!isTerminal(Stream::Error)) return;
  const std::scoped_lock lock(mutex_);
  done_ += count;
  const auto now = std::chrono::steady_clock::now();
  if (now < nextDraw_) return;
  nextDraw_ = now + kBetweenDraws;
  showStatusLine(formatProgress(done_, total_, unit_));
}

std::string formatProgress(uint64_t done, uint64_t total, std::string_view unit) {
  constexpr size_t kWidth = 24;
  const double share = done >= total ? 1.0 : static_cast<double>(done) / static_cast<double>(total);
  const std::string filled(static_cast<size_t>(share * kWidth), '#');
  return fmt::format("[{:-<{}}] {}/{} {}", filled, kWidth, done, total, unit);
}

}  // namespace pbml::cli
