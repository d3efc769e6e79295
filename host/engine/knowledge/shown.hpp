#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

// Objects and values as one player knows them. They hold nothing that the player may not know, and refer to neither
// the game nor its rules, so any thread may read them while the game goes on.

namespace pbml::host {

struct ShownValue {
  enum class Kind : uint8_t { Null, Int, Float, Boolean, String, Enum, Object, List, Map, Struct };

  Kind kind = Kind::Null;
  /// An int, a boolean, or the id of a shown object.
  int64_t integer = 0;
  double real = 0;
  /// A string, or the name of an enum's value.
  std::string_view text = {};
  /// A list's items, a map's keys and values in turn, or a struct's fields in turn with their names.
  std::span<const ShownValue> items = {};

  bool operator==(const ShownValue& other) const {
    return kind == other.kind && integer == other.integer && real == other.real && text == other.text &&
           std::ranges::equal(items, other.items);
  }
};

struct ShownAttribute {
  enum class Role : uint8_t { Plain, State, Device };

  std::string_view name;
  ShownValue value;
  Role role = Role::Plain;
  /// Whether it stands in no table and no list of changes.
  bool unlisted = false;
  /// The turn in which it was so, if it is only remembered.
  std::optional<int64_t> seenIn = {};

  bool isState() const { return role == Role::State; }
  bool isActiveState() const { return isState() && value.integer != 0; }
  bool holdsDevice(int64_t id) const { return role == Role::Device && value.integer == id; }
};

inline constexpr int64_t kWorldId = 0;

struct ShownObject {
  /// With `hidden id`, its number.
  int64_t id = 0;
  /// A behavior or `object`, if its class is kept from the player.
  std::string_view className;
  /// Its `name` attribute, or empty.
  std::string_view name = {};
  std::optional<int64_t> parent = {};
  std::optional<int64_t> owner = {};
  /// The attributes that the player sees, and then the `public` methods.
  std::span<const ShownAttribute> attributes = {};
  /// Whether the player sees another object of that name.
  bool hasNamesake = false;
  // Whether the rules keep the player from knowing who, if anyone, owns it, and what, if anything, it is in.
  bool ownerWithheld = false;
  bool parentWithheld = false;
  /// The turn in which it was last seen, if it is only remembered.
  std::optional<int64_t> seenIn = {};

  /// Null if the player does not know it.
  const ShownAttribute* find(std::string_view attribute) const;
  bool isPlayer() const { return className == "Player"; }
};

/// Owns the texts and arrays that shown objects refer to. A report has very many small ones, which all go at once.
class ShownMemory {
 public:
  template <typename Item>
  std::span<Item> allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<Item>, "Nothing here is ever destroyed.");
    if (count == 0) return {};
    auto* const items = static_cast<Item*>(arena_->allocate(count * sizeof(Item), alignof(Item)));
    std::uninitialized_default_construct_n(items, count);
    return {items, count};
  }

  std::string_view keep(std::string_view text) {
    const std::span<char> copy = allocate<char>(text.size());
    std::ranges::copy(text, copy.begin());
    return {copy.data(), copy.size()};
  }

 private:
  std::unique_ptr<std::pmr::monotonic_buffer_resource> arena_ = std::make_unique<std::pmr::monotonic_buffer_resource>();
};

/// The objects that a player knows at one moment. Every reference among them is to one of them.
struct Sight {
  int64_t turn = 0;
  /// They are in the order of their ids.
  std::vector<ShownObject> objects;
  ShownMemory memory;

  /// Gives null if the player does not know the object.
  const ShownObject* find(int64_t id) const;
  /// Gives an object that one of the others refers to.
  const ShownObject& at(int64_t id) const;
};

}  // namespace pbml::host
