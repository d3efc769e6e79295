#pragma once

#include <cstdint>
#include <optional>

namespace pbml {

/// Writes seven bits a byte, the lowest first, and gives the place after them.
auto writeVarint(uint64_t number, auto place) {
  for (; number >= 0x80U; number >>= 7U) *place++ = static_cast<char>(number | 0x80U);
  *place++ = static_cast<char>(number);
  return place;
}

/// Gives nothing if the number goes on past 64 bits.
std::optional<uint64_t> readVarint(auto nextByte) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const uint8_t byte = nextByte();
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80U) return number;
  }
  return std::nullopt;
}

}  // namespace pbml
