#include "vm/value/string.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>

namespace pbml::vm {
namespace {

bool allAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

void appendInPlace(StringCell* cell, std::string_view text) {
  std::memcpy(cell->bytes() + cell->size, text.data(), text.size());
  cell->size += static_cast<uint32_t>(text.size());
  cell->ascii = cell->ascii && allAscii(text);
  cell->hash = 0;
}

StringCell* allocateString(size_t capacity) {
  // The allocator would round a smaller block up to this anyway.
  constexpr size_t kLeastCapacity = 28;
  auto* cell = static_cast<StringCell*>(allocateCell(CellKind::String, std::max(capacity, kLeastCapacity)));
  cell->ascii = true;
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
  StringCell* joined = allocateString(size);
  if (string != 0) appendInPlace(joined, asText(string));
  appendInPlace(joined, text);
  release(std::exchange(string, fromCell(joined)));
}

uint32_t computeHash(StringCell* string) {
  return string->hash = static_cast<uint32_t>(XXH3_64bits(string->bytes(), string->size)) | 1U;
}

}  // namespace pbml::vm
