#include "core/text/decode.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include "core/text/utf8.hpp"

namespace pbml {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
  /// As iconv knows it.
  const char* name;
  std::string_view mark;
  /// One code unit, whose NULs stand where those of every ASCII character do.
  std::string_view lineFeed;
};

// UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
constexpr std::array<WideEncoding, 4> kWideEncodings = {{
    {"UTF-32LE", "\xFF\xFE\0\0"sv, "\n\0\0\0"sv},
    {"UTF-32BE", "\0\0\xFE\xFF"sv, "\0\0\0\n"sv},
    {"UTF-16LE", "\xFF\xFE"sv, "\n\0"sv},
    {"UTF-16BE", "\xFE\xFF"sv, "\0\n"sv},
}};
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// Null for UTF-8.
const WideEncoding* wideEncodingOf(std::string_view bytes) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (bytes.starts_with(encoding.mark)) return &encoding;
  }
  // One NUL is a stray, and says nothing of the encoding.
  if (bytes.starts_with(kUtf8Mark) || bytes.find('\0') == bytes.rfind('\0')) return nullptr;
  const auto isNul = [](char byte) { return byte == '\0'; };
  for (const WideEncoding& encoding : kWideEncodings) {
    const std::string_view first = bytes.substr(0, encoding.lineFeed.size());
    if (std::ranges::equal(first, encoding.lineFeed, {}, isNul, isNul) || bytes.ends_with(encoding.lineFeed))
      return &encoding;
  }
  return nullptr;
}

/// The C library's conversion from one encoding to UTF-8.
class Transcoder {
 public:
  explicit Transcoder(const char* encoding) : handle_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<intptr_t>(handle_) == -1)
      throw std::system_error(errno, std::generic_category(), fmt::format("the C library cannot read {}", encoding));
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() { iconv_close(handle_); }

  /// Appends to `text` as far as the bytes are valid, and gives those that are left.
  std::string_view append(std::string_view bytes, std::string& text) {
    // POSIX declares the input without `const`, but does not write to it.
    char* input = const_cast<char*>(bytes.data());
    size_t inputLeft = bytes.size();
    do {
      char* output = buffer_.data();
      size_t outputLeft = buffer_.size();
      errno = 0;
      iconv(handle_, &input, &inputLeft, &output, &outputLeft);
      text.append(buffer_.data(), output);
    } while (errno == E2BIG);
    return {input, inputLeft};
  }

 private:
  iconv_t handle_;
  std::array<char, size_t{1} << 15U> buffer_{};
};

template <typename... Arguments>
void appendFault(DecodedText& result, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!result.fault) result.fault = {result.text.size(), fmt::format(message, std::forward<Arguments>(arguments)...)};
  appendUtf8(result.text, kReplacementCharacter);
}

DecodedText decodeWide(std::string_view bytes, const WideEncoding& encoding) {
  DecodedText result;
  Transcoder transcoder(encoding.name);
  if (bytes.starts_with(encoding.mark)) bytes.remove_prefix(encoding.mark.size());
  while (!(bytes = transcoder.append(bytes, result.text)).empty()) {
    appendFault(result, "a character is damaged or cut short in this {} text", encoding.name);
    bytes.remove_prefix(std::min(encoding.lineFeed.size(), bytes.size()));
  }
  return result;
}

/// Falls back only for the bytes that need it, so that a line pasted from another program does not garble the rest.
DecodedText decodeUtf8(std::string_view bytes, Fallback fallback) {
  DecodedText result;
  std::unique_ptr<Transcoder> windows;
  if (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  size_t copied = 0;
  for (size_t offset = 0; offset < bytes.size();) {
    const DecodedCodePoint next = codePointAt(bytes, offset);
    offset += next.length;
    if (next.valid) continue;
    result.text += bytes.substr(copied, offset - 1 - copied);
    copied = offset;
    const auto byte = static_cast<unsigned char>(bytes[offset - 1]);
    if (fallback == Fallback::None) {
      appendFault(result, "byte 0x{:02X} is not valid UTF-8", byte);
      continue;
    }
    if (!windows) {
      windows = std::make_unique<Transcoder>("CP1252");
      result.firstFallback = result.text.size();
    }
    // As in Windows, the five bytes that its code page leaves out stand for themselves.
    if (!windows->append(bytes.substr(offset - 1, 1), result.text).empty()) appendUtf8(result.text, byte);
  }
  result.text += bytes.substr(copied);
  return result;
}

void replaceNuls(DecodedText& result) {
  const size_t first = result.text.find('\0');
  if (first == std::string::npos) return;
  if (!result.fault || result.fault->offset > first)
    result.fault = {first, "this is not text: it holds a NUL character"};
  const std::string rest = result.text.substr(first);
  result.text.resize(first);
  for (const char byte : rest) result.text += byte == '\0' ? "\uFFFD"sv : std::string_view(&byte, 1);
}

}  // namespace

DecodedText decodeText(std::string_view bytes, Fallback fallback) {
  const WideEncoding* wide = wideEncodingOf(bytes);
  DecodedText result = wide != nullptr ? decodeWide(bytes, *wide) : decodeUtf8(bytes, fallback);
  replaceNuls(result);
  return result;
}

}  // namespace pbml
