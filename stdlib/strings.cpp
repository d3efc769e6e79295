#include <fmt/format.h>
#include <utf8proc.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "core/text/terminal_text.hpp"
#include "core/text/utf8.hpp"
#include "stdlib/functions.hpp"

namespace pbml::stdlib {
namespace {

/// As `string_view::find`, but never quadratic.
size_t findPart(std::string_view text, std::string_view part, size_t from = 0) {
  if (part.empty()) return from;
  if (text.size() - from < part.size()) return std::string_view::npos;
  // Preparing a search costs more than a plain one of a short text.
  constexpr size_t kShortText = 128;
  if (text.size() - from <= kShortText) return text.find(part, from);
  const void* found = part.size() == 1 ? std::memchr(text.data() + from, part.front(), text.size() - from)
                                       : memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<size_t>(static_cast<const char*>(found) - text.data());
}

/// Unicode's White_Space.
bool isWhiteSpace(char32_t letter) {
  if (letter < 0x80) return letter == ' ' || (letter >= '\t' && letter <= '\r');
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(letter));
  return letter == 0x85 || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    const DecodedCodePoint first = codePointAt(text, 0);
    if (!isWhiteSpace(first.value)) break;
    text.remove_prefix(first.length);
  }
  while (!text.empty()) {
    size_t start = text.size() - 1;
    while (start > 0 && isContinuationByte(text[start])) --start;
    if (!isWhiteSpace(codePointAt(text, start).value)) break;
    text = text.substr(0, start);
  }
  return text;
}

/// Unicode's simple mapping, from which utf8proc departs for ß alone.
utf8proc_int32_t upperCase(utf8proc_int32_t letter) { return letter == U'ß' ? letter : utf8proc_toupper(letter); }

/// `first` is the first of the 26 ASCII letters that change.
Slot changeCase(Slot string, char first, utf8proc_int32_t (*change)(utf8proc_int32_t)) {
  const std::string_view text = asText(string);
  if (vm::isAscii(string)) {
    const Slot changed = vm::makeString(text);
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] >= first && text[i] < first + 26) vm::asStringCell(changed)->bytes()[i] ^= 'a' - 'A';
    }
    return changed;
  }
  std::string changed;
  for (size_t at = 0; at < text.size();) {
    const DecodedCodePoint letter = codePointAt(text, at);
    appendUtf8(changed, static_cast<char32_t>(change(static_cast<utf8proc_int32_t>(letter.value))));
    at += letter.length;
  }
  return vm::makeString(changed);
}

template <typename Number>
Number parseNumber(Slot string, std::string_view kind) {
  std::string_view digits = trimmed(asText(string));
  if (digits.size() > 1 && digits[0] == '+' && digits[1] != '-') digits.remove_prefix(1);
  Number number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error == std::errc() && end == digits.data() + digits.size() && std::isfinite(static_cast<double>(number)))
    return number;
  const std::string_view why = error == std::errc::result_out_of_range ? "does not fit" : "is not";
  throw Fault(Code::NotANumber, fmt::format("\"{}\" {} {}", abbreviate(asText(string), kQuotedLength), why, kind));
}

}  // namespace

Slot stringSize(const NativeCall& call) { return vm::lengthOf(call[0]); }

Slot stringIsEmpty(const NativeCall& call) { return listIsEmpty(call); }
Slot stringContains(const NativeCall& call) {
  return static_cast<Slot>(findPart(asText(call[0]), asText(call[1])) != std::string_view::npos);
}
Slot stringStartsWith(const NativeCall& call) {
  return static_cast<Slot>(asText(call[0]).starts_with(asText(call[1])));
}
Slot stringEndsWith(const NativeCall& call) { return static_cast<Slot>(asText(call[0]).ends_with(asText(call[1]))); }

Slot stringIndexOf(const NativeCall& call) {
  const size_t offset = findPart(asText(call[0]), asText(call[1]));
  if (offset == std::string_view::npos) return -1;
  return static_cast<Slot>(vm::isAscii(call[0]) ? offset : countCodePoints(asText(call[0]).substr(0, offset)));
}

Slot stringSlice(const NativeCall& call) {
  checkSlice(call[1], call[2], static_cast<size_t>(stringSize(call)), "string");
  const auto start = static_cast<size_t>(call[1]);
  const auto length = static_cast<size_t>(call[2] - call[1]);
  const std::string_view text = asText(call[0]);
  if (vm::isAscii(call[0])) return vm::makeString(text.substr(start, length));
  const std::string_view rest = text.substr(vm::offsetInString(call[0], start));
  return vm::makeString(rest.substr(0, offsetOfCodePoint(rest, length)));
}

Slot stringSplit(const NativeCall& call) {
  const std::string_view text = asText(call[0]);
  const std::string_view separator = asText(call[1]);
  Local pieces;
  const auto add = [&](std::string_view piece) { vm::pushItem(*pieces, *Local(vm::makeString(piece)), true); };
  if (separator.empty()) {
    for (size_t at = 0, length = 0; at < text.size(); at += length) {
      length = codePointAt(text, at).length;
      add(text.substr(at, length));
    }
    return pieces.take();
  }
  size_t start = 0;
  for (size_t end = 0; (end = findPart(text, separator, start)) != std::string_view::npos;
       start = end + separator.size()) {
    add(text.substr(start, end - start));
  }
  add(text.substr(start));
  return pieces.take();
}

Slot stringReplace(const NativeCall& call) {
  const std::string_view text = asText(call[0]);
  const std::string_view part = asText(call[1]);
  if (part.empty()) return vm::retain(call[0]);
  Local replaced;
  size_t start = 0;
  for (size_t end = 0; (end = findPart(text, part, start)) != std::string_view::npos; start = end + part.size()) {
    vm::appendText(*replaced, text.substr(start, end - start));
    vm::appendText(*replaced, asText(call[2]));
  }
  vm::appendText(*replaced, text.substr(start));
  return replaced.take();
}

Slot stringTrim(const NativeCall& call) { return vm::makeString(trimmed(asText(call[0]))); }
Slot stringUpper(const NativeCall& call) { return changeCase(call[0], 'a', upperCase); }
Slot stringLower(const NativeCall& call) { return changeCase(call[0], 'A', utf8proc_tolower); }
Slot stringToInt(const NativeCall& call) { return parseNumber<int64_t>(call[0], "an int"); }
Slot stringToFloat(const NativeCall& call) { return fromFloat(parseNumber<double>(call[0], "a float")); }

}  // namespace pbml::stdlib
