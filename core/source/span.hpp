#pragma once

#include <compare>
#include <cstdint>

namespace pbml {

/// Index into a `SourceSet`.
using FileId = uint32_t;
inline constexpr FileId kNoFile = UINT32_MAX;

/// A half-open range of bytes in a source file's UTF-8 text.
struct Span {
  FileId file = kNoFile;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool valid() const { return file != kNoFile; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `< 0` for a pointer.
  auto operator<=>(const Span&) const = default;
};

}  // namespace pbml
