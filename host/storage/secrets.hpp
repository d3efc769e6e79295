#pragma once

#include <string>
#include <string_view>

#include "vm/world/progress.hpp"

namespace pbml::storage {

// Both come from the system's random source.
vm::Seed randomSeed();
/// 128 bits as hexadecimal digits.
std::string randomToken();

/// In any letter case. The time it takes says nothing of the token.
bool tokenFits(std::string_view offered, std::string_view token);

}  // namespace pbml::storage
