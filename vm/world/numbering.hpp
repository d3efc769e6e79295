#pragma once

#include <cstdint>

namespace pbml::vm {

/// The number that players are shown, under `hidden id`, for the object with this id. Ids below the first hidden one
/// stay as they are. The others are shuffled by the key, a block at a time, so no two get the same number, and numbers
/// grow by a digit only when the shorter ones are used up. Stored games depend on every bit of this.
int64_t numberForId(int64_t id, int64_t firstHidden, uint64_t key);

}  // namespace pbml::vm
