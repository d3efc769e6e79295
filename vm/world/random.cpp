#include "vm/world/random.hpp"

#include <fmt/format.h>
#include <sodium.h>
#include <bit>

namespace pbml::vm {

RandomStream::RandomStream(const Seed& seed, const Program& program, const Progress& progress, const StreamName& name)
    : seed_(&seed) {
  // This only picks the fastest implementation for the processor, so failure does no harm.
  [[maybe_unused]] static const int kInitialised = sodium_init();

  fmt::basic_memory_buffer<uint8_t, 128> identity;
  static_assert(std::endian::native == std::endian::little, "The numbers are hashed with their lowest bytes first.");
  const std::array<int64_t, 5> numbers = {progress.turn, progress.round, progress.wave, name.objectId,
                                          static_cast<int64_t>(name.ordinal)};
  identity.append(std::bit_cast<std::array<uint8_t, sizeof numbers>>(numbers));
  if (progress.step != kNone) identity.append(program.steps[progress.step].name);
  identity.push_back(0);
  identity.append(name.member);

  // The nonce need not be secret, only different for different streams.
  static constexpr std::array<uint8_t, crypto_shorthash_siphashx24_KEYBYTES> kPublicKey{};
  crypto_shorthash_siphashx24(nonce_.data(), identity.data(), identity.size(), kPublicKey.data());
}

uint64_t RandomStream::next() {
  if (bytesUsed_ == kBlockBytes) {
    block_.fill(0);
    crypto_stream_chacha20_ietf_xor_ic(block_.data(), block_.data(), kBlockBytes, nonce_.data(), blocksUsed_++,
                                       seed_->data());
    bytesUsed_ = 0;
  }
  uint64_t word = 0;
  for (size_t i = 0; i < sizeof word; ++i) word |= uint64_t{block_[bytesUsed_ + i]} << (8 * i);
  bytesUsed_ += sizeof word;
  return word;
}

uint64_t RandomStream::below(uint64_t bound) {
  if (bound == 0) return next();
  // Words under this would favour the low results.
  const uint64_t least = -bound % bound;
  uint64_t word = next();
  while (word < least) word = next();
  return word % bound;
}

double RandomStream::fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

}  // namespace pbml::vm
