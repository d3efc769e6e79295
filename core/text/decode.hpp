#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pbml {

/// How to read bytes that are in no Unicode encoding.
enum class Fallback : uint8_t { None, Windows1252 };

struct EncodingFault {
  /// Where in the decoded text its replacement character stands.
  size_t offset;
  std::string message;
};

struct DecodedText {
  /// Always valid UTF-8, without a byte-order mark or NULs. Line endings are kept.
  std::string text;
  /// The first place that could not be decoded.
  std::optional<EncodingFault> fault;
  /// Where in the decoded text the fallback was first needed. What it gave is wrong if the file has another code page.
  std::optional<size_t> firstFallback;
};

/// Reads UTF-8, UTF-16 or UTF-32. The last two need a byte-order mark, unless they begin with an ASCII character or end
/// with a line feed.
DecodedText decodeText(std::string_view bytes, Fallback fallback = Fallback::None);

}  // namespace pbml
