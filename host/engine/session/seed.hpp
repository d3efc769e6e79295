#pragma once

#include <string_view>

#include "vm/world/progress.hpp"

namespace pbml::host {

/// The seed that `--seed TEXT` stands for: the BLAKE2b-256 hash of the text. No release changes it.
vm::Seed seedFromText(std::string_view text);

}  // namespace pbml::host
