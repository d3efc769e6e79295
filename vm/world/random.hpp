#pragma once

#include <array>
#include <string_view>

#include "core/program/program.hpp"
#include "vm/world/progress.hpp"

namespace pbml::vm {

/// Whose stream it is, among those of one wave.
struct StreamName {
  int64_t objectId = 0;
  std::string_view member;
  uint64_t ordinal = 0;
};

/// ChaCha20 under the game's seed, with a nonce made from the turn, step, round, wave and stream name. Stored games
/// depend on every bit of this: it must never change.
class RandomStream {
 public:
  RandomStream() = default;
  RandomStream(const Seed& seed, const Program& program, const Progress& progress, const StreamName& name);

  uint64_t next();
  /// Uniform in 0 up to `bound`, or over all 64 bits if `bound` is 0.
  uint64_t below(uint64_t bound);
  /// Uniform over the multiples of 2^-53 in 0 up to 1.
  double fraction();

 private:
  static constexpr size_t kBlockBytes = 64;

  const Seed* seed_ = nullptr;
  std::array<uint8_t, 16> nonce_{};
  std::array<uint8_t, kBlockBytes> block_{};
  uint32_t blocksUsed_ = 0;
  size_t bytesUsed_ = kBlockBytes;
};

}  // namespace pbml::vm
