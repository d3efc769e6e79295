#pragma once

#include <cstdint>
#include <string>

namespace pbml::fuzz {

/// Gives PbML source with a slip that the seed chooses: tokens lost, misplaced or mistaken, or the text cut off.
/// Changing bytes at random seldom makes these.
std::string withSlip(const std::string& source, uint32_t seed);

}  // namespace pbml::fuzz
