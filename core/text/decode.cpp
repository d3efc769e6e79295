#include "core/text/decode.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/utf8.hpp"

namespace pbml {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  size_t unitSize;
  bool bigEndian;
};

// UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
constexpr std::array<Encoding, 4> kWideEncodings = {{
    {"\xFF\xFE\0\0"sv, 4, false},
    {"\0\0\xFE\xFF"sv, 4, true},
    {"\xFF\xFE"sv, 2, false},
    {"\xFE\xFF"sv, 2, true},
}};
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// Bytes 0x80 to 0x9F; all others are their own code points.
constexpr std::u16string_view kWindows1252 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
static_assert(kWindows1252.size() == 0x20);

template <typename... Arguments>
void appendFault(DecodedText& result, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!result.fault) result.fault = {result.text.size(), fmt::format(message, std::forward<Arguments>(arguments)...)};
  appendUtf8(result.text, kReplacementCharacter);
}

void appendDecoded(DecodedText& result, char32_t value) {
  if (value == 0) {
    appendFault(result, "this is not text: it holds a NUL character");
  } else if (value < 0x80) {
    result.text += static_cast<char>(value);
  } else {
    appendUtf8(result.text, value);
  }
}

char32_t unitAt(std::string_view bytes, size_t offset, const Encoding& encoding) {
  char32_t unit = 0;
  for (size_t i = 0; i < encoding.unitSize; ++i) {
    const size_t index = encoding.bigEndian ? i : encoding.unitSize - 1 - i;
    unit = unit << 8U | static_cast<unsigned char>(bytes[offset + index]);
  }
  return unit;
}

/// Text in any script has some ASCII, if only spaces, and read in the wrong encoding it has next to none.
bool looksLike(std::string_view bytes, const Encoding& encoding) {
  constexpr size_t kSampleBytes = 4096;
  const std::string_view sample = bytes.substr(0, kSampleBytes);
  Encoding swapped = encoding;
  swapped.bigEndian = !encoding.bigEndian;
  size_t ascii = 0;
  size_t against = 0;
  for (size_t offset = 0; offset + encoding.unitSize <= sample.size(); offset += encoding.unitSize) {
    const char32_t unit = unitAt(sample, offset, encoding);
    if (unit > 0x10FFFF) return false;
    if (unitAt(sample, offset, swapped) < 0x80) {
      ++against;
    } else if (unit < 0x80) {
      ++ascii;
    }
  }
  const size_t units = sample.size() / encoding.unitSize;
  const bool strayNul = ascii == 1 && units > 1;
  return !strayNul && ascii > 4 * against && 16 * ascii >= units;
}

DecodedText decodeWide(std::string_view bytes, const Encoding& encoding) {
  DecodedText result;
  const size_t step = encoding.unitSize;
  for (size_t offset = 0; offset + step <= bytes.size(); offset += step) {
    char32_t value = unitAt(bytes, offset, encoding);
    if (step == 2 && value >= 0xD800 && value < 0xDC00 && offset + 2 * step <= bytes.size()) {
      const char32_t low = unitAt(bytes, offset + step, encoding);
      if (low >= 0xDC00 && low <= 0xDFFF) {
        value = 0x10000 + ((value - 0xD800) << 10U) + (low - 0xDC00);
        offset += step;
      }
    }
    if (isScalarValue(value)) {
      appendDecoded(result, value);
    } else {
      appendFault(result, "0x{:04X} is not valid UTF-{}", static_cast<uint32_t>(value), 8 * step);
    }
  }
  if (bytes.size() % step != 0) appendFault(result, "this UTF-{} text ends in the middle of a character", 8 * step);
  return result;
}

/// Falls back byte by byte, so that a line pasted from another program does not garble the rest.
DecodedText decodeNarrow(std::string_view bytes, Fallback fallback) {
  DecodedText result;
  result.text.reserve(bytes.size());
  for (size_t offset = 0; offset < bytes.size();) {
    const DecodedCodePoint next = codePointAt(bytes, offset);
    const auto byte = static_cast<unsigned char>(bytes[offset]);
    if (next.valid) {
      appendDecoded(result, next.value);
    } else if (fallback == Fallback::Windows1252) {
      appendDecoded(result, byte < 0xA0 ? kWindows1252[byte - 0x80] : byte);
    } else {
      appendFault(result, "byte 0x{:02X} is not valid UTF-8", byte);
    }
    offset += next.length;
  }
  return result;
}

}  // namespace

DecodedText decodeText(std::string_view bytes, Fallback fallback) {
  if (bytes.starts_with(kUtf8Mark)) return decodeNarrow(bytes.substr(kUtf8Mark.size()), fallback);
  for (const Encoding& encoding : kWideEncodings) {
    if (bytes.starts_with(encoding.mark)) return decodeWide(bytes.substr(encoding.mark.size()), encoding);
  }
  if (bytes.find('\0') != std::string_view::npos) {
    for (const Encoding& encoding : kWideEncodings) {
      if (looksLike(bytes, encoding)) return decodeWide(bytes, encoding);
    }
  }
  return decodeNarrow(bytes, fallback);
}

}  // namespace pbml
