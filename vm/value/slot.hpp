#pragma once

#include <bit>
#include <cstdint>

namespace pbml::vm {

/// Any value, untagged: an int, boolean or enum, a float's bits, a `Ref`, or the address of a `Cell`.
/// 0 is the zero value of every type but a struct.
using Slot = int64_t;

inline double asFloat(Slot slot) { return std::bit_cast<double>(slot); }
inline Slot fromFloat(double number) { return std::bit_cast<Slot>(number); }

/// An object: its id, class and row, packed so that references order as ids do. The id tells a row's present object
/// from its earlier ones.
using Ref = Slot;
inline constexpr Ref kNull = 0;

inline constexpr int kRowBits = 25;
inline constexpr uint32_t kRowLimit = 1U << kRowBits;

/// Where the object is in the columns of its class.
inline uint32_t rowOf(Ref object) { return static_cast<uint32_t>(object) & (kRowLimit - 1); }

/// Sums are exact, so that only a total has to fit an int.
__extension__ using Wide = __int128;
inline bool fitsInt(Wide number) { return number == static_cast<int64_t>(number); }

}  // namespace pbml::vm
