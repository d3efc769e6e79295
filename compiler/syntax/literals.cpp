#include "compiler/syntax/literals.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <limits>
#include <system_error>

#include "compiler/syntax/errors.hpp"
#include "core/text/utf8.hpp"

namespace pbml::syntax {
namespace {

constexpr int kHexBase = 16;

template <typename Number, typename... Base>
std::optional<Number> readNumber(std::string_view text, Base... base) {
  std::string digits(text);
  std::erase(digits, '_');
  Number value{};
  const char* end = digits.data() + digits.size();
  const std::from_chars_result result = std::from_chars(digits.data(), end, value, base...);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

/// Appends the character of the `\u{…}` that starts `text`, and gives that escape's length, or 0 if it is malformed.
size_t readUnicodeEscape(std::string_view text, std::string& value) {
  constexpr std::string_view kOpening = "\\u{";
  const size_t close = text.find('}');
  if (!text.starts_with(kOpening) || close == std::string_view::npos) return 0;
  const auto codePoint = readNumber<uint32_t>(text.substr(kOpening.size(), close - kOpening.size()), kHexBase);
  if (!codePoint || !isScalarValue(*codePoint)) return 0;
  appendUtf8(value, *codePoint);
  return close + 1;
}

size_t readEscape(std::string_view text, std::string& value) {
  constexpr std::string_view kWritten = "nt\"\\{}";
  constexpr std::string_view kMeant = "\n\t\"\\{}";
  const size_t which = kWritten.find(text.substr(1, 1));
  if (which == std::string_view::npos) return readUnicodeEscape(text, value);
  value += kMeant[which];
  return 2;
}

}  // namespace

std::optional<int64_t> intValue(std::string_view literal, bool negated) {
  const bool isHex = literal.starts_with("0x") || literal.starts_with("0X");
  const auto bits = isHex ? readNumber<uint64_t>(literal.substr(2), kHexBase) : readNumber<uint64_t>(literal);
  const uint64_t greatest = uint64_t{std::numeric_limits<int64_t>::max()} + (negated ? 1 : 0);
  if (!bits || (!isHex && *bits > greatest)) return std::nullopt;
  return static_cast<int64_t>(negated ? 0 - *bits : *bits);
}

std::optional<double> floatValue(std::string_view literal) { return readNumber<double>(literal); }

std::string stringValue(FileId file, const Token& token, std::vector<Diagnostic>& errors) {
  const size_t opening = token.kind == TokenKind::String || token.kind == TokenKind::StringHead ? 1 : 0;
  const std::string_view text = token.text.substr(0, token.text.size() - 1);
  std::string value;
  for (size_t i = opening; i < text.size();) {
    const size_t backslash = std::min(text.find('\\', i), text.size());
    value += text.substr(i, backslash - i);
    if (backslash == text.size()) break;
    const size_t length = readEscape(text.substr(backslash), value);
    if (length == 0) {
      const auto begin = static_cast<uint32_t>(token.begin + backslash);
      const bool isUnicode = text.substr(backslash).starts_with("\\u");
      addError(errors,
               {Code::Syntax,
                {file, begin, begin + 1},
                isUnicode ? "this `\\u` names no character" : "this `\\` starts no escape",
                {},
                Fix{isUnicode ? "write a code point in hexadecimal between braces, as in `\\u{e9}`"
                              : R"(write `\\` for a backslash; the other escapes are `\n \t \" \{ \} \u{e9}`)"}});
      break;
    }
    i = backslash + length;
  }
  return value;
}

}  // namespace pbml::syntax
