#include "host/storage/secrets.hpp"

#include <sodium.h>

#include <array>

#include "core/text/unicode.hpp"
#include "host/storage/errors.hpp"

namespace pbml::storage {
namespace {

template <typename Bytes>
Bytes randomBytes() {
  if (sodium_init() < 0) throw StorageError("the system's random source cannot be used");
  Bytes bytes{};
  randombytes_buf(bytes.data(), bytes.size());
  return bytes;
}

}  // namespace

vm::Seed randomSeed() { return randomBytes<vm::Seed>(); }

std::string randomToken() {
  const auto bytes = randomBytes<std::array<uint8_t, 16>>();
  std::array<char, 2 * bytes.size() + 1> digits{};
  return sodium_bin2hex(digits.data(), digits.size(), bytes.data(), bytes.size());
}

bool tokenFits(std::string_view offered, std::string_view token) {
  if (offered.size() != token.size()) return false;
  const std::string folded = foldCase(offered);
  return folded.size() == token.size() && sodium_memcmp(folded.data(), token.data(), token.size()) == 0;
}

}  // namespace pbml::storage
