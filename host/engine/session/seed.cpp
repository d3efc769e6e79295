#include "host/engine/session/seed.hpp"

#include <sodium/crypto_generichash_blake2b.h>

namespace pbml::host {

vm::Seed seedFromText(std::string_view text) {
  vm::Seed seed{};
  crypto_generichash_blake2b(seed.data(), seed.size(), reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                             nullptr, 0);
  return seed;
}

}  // namespace pbml::host
