#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Most of a snapshot or a report is the same as a turn before, so it is stored as a delta: a zstd frame that refers to
// an earlier one, its base. A base is always stored whole. Reading therefore takes two frames at most, at any age.

namespace pbml::storage {

/// Larger content is always stored whole, since a delta needs both it and its base in memory.
inline constexpr size_t kMaxDeltaContentBytes = size_t{8} << 20U;

/// One zstd frame, which can be read only with the same `base`.
std::string compress(std::string_view content, std::string_view base = {});
/// Nothing if the frame is damaged.
std::optional<std::string> decompress(std::string_view frame, std::string_view base = {});

/// Whether it is worth the time to try a delta. Both sizes are before compression.
bool mayMakeGoodDelta(size_t contentBytes, size_t baseBytes);

/// A base and the deltas that have been made from it so far.
struct DeltaSeries {
  /// The entry of the history that holds the base.
  int64_t base = 0;
  int64_t baseBytes = 0;
  /// Below 0 for a text that is stored whole: for so many more turns no delta is tried.
  int64_t deltas = 0;
  int64_t deltaBytes = 0;

  /// Adds a delta of that size, unless a new base would be cheaper in the long run.
  bool tryToAdd(size_t bytes);
};

/// A report or a snapshot as it is stored. Packing and unpacking need no database, so any thread may do them.
struct PackedText {
  std::string frame;
  /// The frame of its base, or empty.
  std::string base = {};
  DeltaSeries series = {};

  /// Nothing if it is damaged.
  std::optional<std::string> unpack() const;
  size_t size() const;
};

/// `earlier` is the same report of the entry before.
PackedText pack(std::string_view text, const std::optional<PackedText>& earlier);

}  // namespace pbml::storage
