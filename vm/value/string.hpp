#pragma once

#include <string_view>

#include "vm/value/cell.hpp"

namespace pbml::vm {

/// Valid UTF-8 follows it. The empty string is always the slot 0.
struct StringCell : Cell {
  /// 0 until it is needed or the string is frozen.
  uint32_t hash;
  /// In code points.
  uint32_t length;
  /// Where the latest search for a code point ended: its index in the high half, and its offset in the low. Threads
  /// that share the string may all change it.
  uint64_t bookmark;

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};

inline StringCell* asStringCell(Slot slot) { return static_cast<StringCell*>(asCell(slot)); }

inline std::string_view asText(Slot string) {
  return string == 0 ? std::string_view() : std::string_view(asStringCell(string)->bytes(), asCell(string)->size);
}

inline bool isAscii(Slot string) { return string == 0 || asCell(string)->ascii; }

/// A new local string.
Slot makeString(std::string_view text);
/// In place if the string has one holder. `text` must not lie within such a string.
void appendText(Slot& string, std::string_view text);

inline uint32_t lengthOf(Slot string) { return string == 0 ? 0 : asStringCell(string)->length; }

/// The offset of the code point with that index, or the size for the length. It costs the distance from the latest one
/// that was asked for, or from either end.
size_t offsetInString(Slot string, size_t index);

uint32_t computeHash(StringCell* string);
inline uint32_t hashString(Slot string) {
  if (string == 0) return 1;
  return asStringCell(string)->hash != 0 ? asStringCell(string)->hash : computeHash(asStringCell(string));
}

}  // namespace pbml::vm
