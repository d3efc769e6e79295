#include "vm/world/numbering.hpp"

#include <sodium.h>
#include <algorithm>
#include <array>

namespace pbml::vm {

namespace {

uint64_t scramble(uint64_t key, uint64_t round, uint64_t half) {
  std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> keyBytes{};
  std::array<unsigned char, sizeof half> input{};
  for (size_t byte = 0; byte < input.size(); ++byte) {
    keyBytes[byte] = static_cast<unsigned char>(key >> (8 * byte));
    keyBytes[byte + input.size()] = static_cast<unsigned char>(round >> (8 * byte));
    input[byte] = static_cast<unsigned char>(half >> (8 * byte));
  }
  std::array<unsigned char, crypto_shorthash_siphash24_BYTES> output{};
  crypto_shorthash_siphash24(output.data(), input.data(), input.size(), keyBytes.data());
  uint64_t bits = 0;
  for (const unsigned char byte : output) bits = (bits << 8U) | byte;
  return bits;
}

}  // namespace

int64_t numberForId(int64_t id, int64_t firstHidden, uint64_t key) {
  constexpr int64_t kLowestNumber = 1'000;
  constexpr uint64_t kRounds = 8;
  if (id < firstHidden) return id;
  auto place = static_cast<uint64_t>(id - firstHidden);
  auto start = static_cast<uint64_t>(std::max(firstHidden, kLowestNumber));
  // The blocks have 9,000 numbers, 90,000 and so on, and each is a product of two sides that are about alike.
  uint64_t rows = 90;
  uint64_t columns = 100;
  for (; place >= rows * columns; (rows < columns ? rows : columns) *= 10) {
    place -= rows * columns;
    start += rows * columns;
  }
  // Each round of this Feistel network maps the block onto itself.
  for (uint64_t round = 0; round < kRounds; ++round) {
    const uint64_t column = place % columns;
    place = rows * column + (place / columns + scramble(key, round, column) % rows) % rows;
  }
  return static_cast<int64_t>(start + place);
}

}  // namespace pbml::vm
