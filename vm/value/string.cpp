#include "vm/value/string.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "core/text/utf8.hpp"

namespace pbml::vm {
namespace {

void appendInPlace(StringCell* cell, std::string_view text) {
  std::memcpy(cell->bytes() + cell->size, text.data(), text.size());
  cell->size += static_cast<uint32_t>(text.size());
  const bool addsAscii = isAllAscii(text);
  cell->ascii = cell->ascii && addsAscii;
  cell->length += static_cast<uint32_t>(addsAscii ? text.size() : countCodePoints(text));
  cell->hash = 0;
}

StringCell* allocateString(size_t capacity) {
  // The allocator would round a smaller block up to this anyway.
  constexpr size_t kLeastCapacity = 16;
  auto* cell = static_cast<StringCell*>(allocateCell(CellKind::String, std::max(capacity, kLeastCapacity)));
  cell->ascii = true;
  cell->length = 0;
  cell->bookmark = 0;
  return cell;
}

}  // namespace

Slot makeString(std::string_view text) {
  if (text.empty()) return 0;
  StringCell* cell = allocateString(text.size());
  appendInPlace(cell, text);
  return fromCell(cell);
}

void appendText(Slot& string, std::string_view text) {
  if (text.empty()) return;
  const size_t size = sizeOf(string) + text.size();
  if (string != 0 && asCell(string)->holders == 1) {
    if (size > asCell(string)->capacity) string = fromCell(growCell(asCell(string), size));
    return appendInPlace(asStringCell(string), text);
  }
  // What has been appended to once usually is again.
  constexpr size_t kRoomToGrow = 48;
  StringCell* joined = allocateString(std::max(size, kRoomToGrow));
  if (string != 0) appendInPlace(joined, asText(string));
  appendInPlace(joined, text);
  release(std::exchange(string, fromCell(joined)));
}

size_t offsetInString(Slot string, size_t index) {
  if (isAscii(string)) return index;
  StringCell* const cell = asStringCell(string);
  const std::atomic_ref bookmark(cell->bookmark);
  const uint64_t mark = bookmark.load(std::memory_order_relaxed);
  const auto distance = [&](std::pair<size_t, size_t> place) {
    return std::max(place.first, index) - std::min(place.first, index);
  };
  const std::array<std::pair<size_t, size_t>, 3> known = {
      {{0, 0}, {mark >> 32U, mark & UINT32_MAX}, {cell->length, cell->size}}};
  auto [at, offset] = *std::ranges::min_element(known, {}, distance);
  const std::string_view text = asText(string);
  if (at < index) offset += offsetOfCodePoint(text.substr(offset), index - at);
  while (at > index) at -= isContinuationByte(text[--offset]) ? 0 : 1;
  // A place near an end is cheap anyway, and would only displace a better one.
  constexpr size_t kNear = 32;
  if (index > kNear && index + kNear < cell->length) bookmark.store(index << 32U | offset, std::memory_order_relaxed);
  return offset;
}

uint32_t computeHash(StringCell* string) {
  return string->hash = static_cast<uint32_t>(XXH3_64bits(string->bytes(), string->size)) | 1U;
}

}  // namespace pbml::vm
