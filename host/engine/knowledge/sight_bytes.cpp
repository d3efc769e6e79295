#include "host/engine/knowledge/sight_bytes.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <iterator>
#include <span>
#include "core/io/varint.hpp"
#include "core/text/utf8.hpp"
#include "vm/value/compare.hpp"

namespace pbml::host {
namespace {

/// Memories are stored as objects are written here, so a change to that needs a new format of snapshots.
constexpr uint64_t kSightLayout = 1;

constexpr uint64_t kHasNamesake = 1;
constexpr uint64_t kOwnerWithheld = 2;
constexpr uint64_t kParentWithheld = 4;
constexpr uint64_t kRoles = 3;

/// Names are written out each time, since the compression of stored reports takes the repeats away.
class SightWriter {
 public:
  std::string write(const Sight& sight) && {
    number(kSightLayout);
    number(static_cast<uint64_t>(sight.turn));
    number(sight.objects.size());
    for (const ShownObject& shown : sight.objects) number(static_cast<uint64_t>(shown.id));
    for (const ShownObject& shown : sight.objects) object(shown);
    return std::move(bytes_);
  }

  std::string write(const ShownObject& shown) && {
    object(shown);
    return std::move(bytes_);
  }

 private:
  void object(const ShownObject& shown) {
    text(shown.className);
    text(shown.name);
    number(static_cast<uint64_t>(shown.parent.value_or(-1) + 1));
    number(static_cast<uint64_t>(shown.owner.value_or(-1) + 1));
    number((shown.hasNamesake ? kHasNamesake : 0) | (shown.ownerWithheld ? kOwnerWithheld : 0) |
           (shown.parentWithheld ? kParentWithheld : 0));
    turn(shown.seenIn);
    number(shown.attributes.size());
    for (const ShownAttribute& attribute : shown.attributes) {
      text(attribute.name);
      number(static_cast<uint64_t>(attribute.role) + (attribute.unlisted ? kRoles : 0));
      turn(attribute.seenIn);
      value(attribute.value);
    }
  }

  void value(const ShownValue& shown) {
    using Kind = ShownValue::Kind;
    number(static_cast<uint64_t>(shown.kind));
    switch (shown.kind) {
      case Kind::Null: return;
      case Kind::Int:
      case Kind::Boolean:
      case Kind::Object: return number(static_cast<uint64_t>(shown.integer));
      case Kind::Float: return number(std::bit_cast<uint64_t>(shown.real));
      case Kind::String:
      case Kind::Enum: return text(shown.text);
      case Kind::List:
      case Kind::Map:
      case Kind::Struct: break;
    }
    number(shown.items.size());
    for (const ShownValue& item : shown.items) value(item);
  }

  void turn(std::optional<int64_t> known) { number(static_cast<uint64_t>(known.value_or(-1) + 1)); }

  void number(uint64_t bits) { writeVarint(bits, std::back_inserter(bytes_)); }

  void text(std::string_view letters) {
    number(letters.size());
    bytes_ += letters;
  }

  std::string bytes_;
};

struct UnreadableSight {};

class SightReader {
 public:
  /// What it reads has views into the bytes, and its arrays in `memory`.
  SightReader(std::string_view bytes, ShownMemory& memory) : memory_(memory), rest_(bytes), partsLeft_(bytes.size()) {}

  void readOutline(ShownObject& shown) {
    shown.className = text();
    shown.name = text();
    if (const uint64_t parent = number(); parent != 0) shown.parent = reference(parent - 1);
    if (const uint64_t owner = number(); owner != 0) shown.owner = reference(owner - 1);
    const uint64_t flags = number();
    shown.hasNamesake = (flags & kHasNamesake) != 0;
    shown.ownerWithheld = (flags & kOwnerWithheld) != 0;
    shown.parentWithheld = (flags & kParentWithheld) != 0;
    shown.seenIn = turn();
  }

  void readAttributes(ShownObject& shown) {
    const std::span<ShownAttribute> attributes = memory_.allocate<ShownAttribute>(countOfParts());
    for (ShownAttribute& attribute : attributes) {
      attribute.name = text();
      const uint64_t marks = number();
      attribute.role = static_cast<ShownAttribute::Role>(marks % kRoles);
      attribute.unlisted = marks >= kRoles;
      attribute.seenIn = turn();
      value(attribute.value, 0);
    }
    shown.attributes = attributes;
  }

  void read(Sight& sight) {
    whole_ = &sight;
    require(number() == kSightLayout);
    sight.turn = static_cast<int64_t>(number());
    sight.objects.resize(countOfParts());
    int64_t previous = -1;
    for (ShownObject& shown : sight.objects) {
      shown.id = static_cast<int64_t>(number());
      require(std::exchange(previous, shown.id) < shown.id);
    }
    for (ShownObject& shown : sight.objects) {
      readOutline(shown);
      readAttributes(shown);
    }
    require(rest_.empty());
  }

 private:
  static void require(bool holds) {
    if (!holds) throw UnreadableSight();
  }

  std::optional<int64_t> turn() {
    const uint64_t known = number();
    require(known <= INT64_MAX);
    return known == 0 ? std::nullopt : std::optional(static_cast<int64_t>(known - 1));
  }

  void value(ShownValue& shown, int depth) {
    using Kind = ShownValue::Kind;
    require(depth <= vm::kMaxValueDepth);
    shown.kind = upTo(Kind::Struct);
    switch (shown.kind) {
      case Kind::Null: break;
      case Kind::Int:
      case Kind::Boolean: shown.integer = static_cast<int64_t>(number()); break;
      case Kind::Object: shown.integer = reference(number()); break;
      case Kind::Float: shown.real = std::bit_cast<double>(number()); break;
      case Kind::String:
      case Kind::Enum: shown.text = text(); break;
      case Kind::List:
      case Kind::Map:
      case Kind::Struct:
        const std::span<ShownValue> items = memory_.allocate<ShownValue>(countOfParts());
        require(shown.kind == Kind::List || items.size() % 2 == 0);
        for (ShownValue& item : items) value(item, depth + 1);
        shown.items = items;
    }
  }

  int64_t reference(uint64_t id) const {
    require(id < INT64_MAX && (whole_ == nullptr || whole_->find(static_cast<int64_t>(id)) != nullptr));
    return static_cast<int64_t>(id);
  }

  template <typename Enumeration>
  Enumeration upTo(Enumeration last) {
    const uint64_t ordinal = number();
    require(ordinal <= static_cast<uint64_t>(last));
    return static_cast<Enumeration>(ordinal);
  }

  /// Each part takes a byte at least, which bounds the memory that wrong counts can ask for.
  size_t countOfParts() {
    const uint64_t count = number();
    require(count <= partsLeft_);
    partsLeft_ -= count;
    return count;
  }

  uint64_t number() {
    const std::optional<uint64_t> bits = readVarint([this] {
      require(!rest_.empty());
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      return byte;
    });
    if (!bits) throw UnreadableSight();
    return *bits;
  }

  std::string_view text() {
    const uint64_t size = number();
    require(size <= rest_.size());
    const std::string_view letters = rest_.substr(0, size);
    require(isValidUtf8(letters));
    rest_.remove_prefix(size);
    return letters;
  }

  ShownMemory& memory_;
  /// Null for a single object, whose references lead outside it.
  const Sight* whole_ = nullptr;
  std::string_view rest_;
  size_t partsLeft_;
};

}  // namespace

std::string sightAsBytes(const Sight& sight) { return SightWriter().write(sight); }

std::optional<Sight> sightFromBytes(std::string_view bytes) {
  try {
    Sight sight;
    SightReader(sight.memory.keep(bytes), sight.memory).read(sight);
    return sight;
  } catch (const UnreadableSight&) {
    return std::nullopt;
  }
}

std::string objectAsBytes(const ShownObject& object) { return SightWriter().write(object); }

std::optional<ShownObject> objectFromBytes(int64_t id, std::string_view bytes, ShownMemory& memory, Detail detail) {
  try {
    ShownObject object{id, {}};
    SightReader reader(bytes, memory);
    reader.readOutline(object);
    if (detail == Detail::Whole) reader.readAttributes(object);
    return object;
  } catch (const UnreadableSight&) {
    return std::nullopt;
  }
}

}  // namespace pbml::host
