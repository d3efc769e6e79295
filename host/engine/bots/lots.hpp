#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/world/progress.hpp"

namespace pbml::host {

/// Stands for a sequence of choices. Two sequences all but never share one.
using ChoiceKey = uint64_t;

/// The key of the sequence with one more choice. This is the mixing of SplitMix64.
constexpr ChoiceKey extendKey(ChoiceKey key, uint64_t choice) {
  key += (choice + 1) * 0x9E3779B97F4A7C15U;
  key = (key ^ key >> 30U) * 0xBF58476D1CE4E5B9U;
  key = (key ^ key >> 27U) * 0x94D049BB133111EBU;
  return key ^ key >> 31U;
}

/// A bot's own random numbers. They are far cheaper to start than a `vm::RandomStream`, and as portable.
class Lots {
 public:
  explicit Lots(uint64_t seed = 0) : seed_(seed) {}

  uint64_t next() { return extendKey(seed_, drawn_++); }
  size_t below(size_t bound) { return next() % bound; }

  /// Bell-shaped, with mean 0 and variance 1. It needs no function whose rounding differs between machines.
  double deviation() {
    constexpr double kPart = 0xFFFF;
    constexpr double kRootOfThree = 1.7320508075688772;
    const uint64_t bits = next();
    const uint64_t sum = (bits & 0xFFFFU) + (bits >> 16U & 0xFFFFU) + (bits >> 32U & 0xFFFFU) + (bits >> 48U);
    return (static_cast<double>(sum) / kPart - 2) * kRootOfThree;
  }

  vm::Seed seedOfGame() {
    vm::Seed seed{};
    const uint64_t bits = next();
    for (size_t byte = 0; byte < sizeof bits; ++byte) seed.at(byte + 1) = static_cast<uint8_t>(bits >> (8 * byte));
    return seed;
  }

 private:
  uint64_t seed_;
  uint64_t drawn_ = 0;
};

}  // namespace pbml::host
