#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/debug/assert.hpp"
#include "core/program/program.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

// Slots have no tags, so a slot means nothing without its type. Code outside the machine reads values through these
// views, which keep the two together. A view borrows its value, and is valid for as long as the slot is.

namespace pbml::vm {

class ListView;
class MapView;
class StructView;

struct EnumValue {
  size_t ordinal = 0;
  std::string_view name;
};

/// A value with its type.
class ValueView {
 public:
  ValueView(const Program& program, TypeId type, Slot slot) : program_(&program), slot_(slot), type_(type) {
    PBML_ASSERT(type < program.types.size(), "A value has one of its program's types.");
  }

  const Program& program() const { return *program_; }
  TypeId typeId() const { return type_; }
  const Type& type() const { return program_->types[type_]; }
  TypeKind kind() const { return type().kind; }
  /// The value without its type, to be handed back to the VM.
  Slot slot() const { return slot_; }

  int64_t asInt() const { return slotOfKind(TypeKind::Int); }
  double asFloat() const { return vm::asFloat(slotOfKind(TypeKind::Float)); }
  bool asBoolean() const { return slotOfKind(TypeKind::Boolean) != 0; }
  Ref asObject() const { return slotOfKind(TypeKind::Object); }
  std::string_view asString() const { return asText(slotOfKind(TypeKind::String)); }
  EnumValue asEnum() const {
    const auto ordinal = static_cast<size_t>(slotOfKind(TypeKind::Enum));
    PBML_ASSERT(ordinal < program_->enums[type().declaration].values.size(), "An enum holds one of its values.");
    return {ordinal, program_->enums[type().declaration].values[ordinal]};
  }
  ListView asList() const;
  MapView asMap() const;
  StructView asStruct() const;

  /// Calls the one method of the visitor that fits the value's type, and returns its result. A visitor has them all:
  /// `integer(int64_t)`, `real(double)`, `boolean(bool)`, `enumValue(EnumValue)`, `object(Ref)`,
  /// `string(std::string_view)`, `list(ListView)`, `map(MapView)` and `record(StructView)`.
  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) const;

 private:
  friend ListView;
  friend MapView;
  friend StructView;

  Slot slotOfKind(TypeKind wanted) const {
    PBML_ASSERT(kind() == wanted, "A value is read as the type that it has.");
    return slot_;
  }

  /// Throws `limit` if the part lies too deep, so that no walk over a value can exhaust the stack.
  ValueView part(TypeId type, Slot slot) const {
    ValueView inner(*program_, type, slot);
    inner.depth_ = depth_ + 1;
    if (inner.depth_ > kMaxValueDepth) checkValueDepth(inner.depth_);
    return inner;
  }

  const Program* program_;
  Slot slot_;
  TypeId type_;
  int depth_ = 0;
};

/// Lets a `for` loop go through a view that has `size` and `[]`.
template <typename View>
class PartIterator {
 public:
  PartIterator(const View& view, size_t index) : view_(&view), index_(index) {}

  auto operator*() const { return (*view_)[index_]; }
  PartIterator& operator++() {
    ++index_;
    return *this;
  }
  bool operator==(const PartIterator&) const = default;

 private:
  const View* view_;
  size_t index_;
};

class ListView {
 public:
  size_t size() const { return sizeOf(list_.slot()); }
  bool empty() const { return size() == 0; }
  ValueView operator[](size_t index) const {
    PBML_ASSERT(index < size(), "An index is within its list.");
    return list_.part(list_.type().element, itemsOf(list_.slot())[index]);
  }
  PartIterator<ListView> begin() const { return {*this, 0}; }
  PartIterator<ListView> end() const { return {*this, size()}; }

 private:
  friend ValueView;
  explicit ListView(ValueView list) : list_(list) {}

  ValueView list_;
};

class MapView {
 public:
  size_t size() const { return sizeOf(map_.slot()); }
  bool empty() const { return size() == 0; }

  /// Gives nothing if the key is missing.
  std::optional<ValueView> find(ValueView key) const {
    PBML_ASSERT(key.kind() == map_.program().types[map_.type().key].kind, "A key has the type of its map's keys.");
    const MapEntry* entry = findEntry(map_.slot(), key.slot());
    return entry == nullptr ? std::nullopt : std::optional(map_.part(map_.type().element, entry->value));
  }

  /// Calls `use(key, value)` for each entry, in the order of the keys. That may take a sorted copy of the map, which is
  /// why there are no iterators.
  template <typename Use>
  void forEach(Use use) const {
    const Local ordered = inKeyOrder(map_.slot());
    const Type& type = map_.type();
    for (const MapEntry& entry : entriesOf(*ordered)) {
      use(map_.part(type.key, entry.key), map_.part(type.element, entry.value));
    }
  }

 private:
  friend ValueView;
  explicit MapView(ValueView map) : map_(map) {}

  ValueView map_;
};

struct FieldView {
  std::string_view name;
  ValueView value;
};

class StructView {
 public:
  const Struct& declaration() const { return record_.program().structs[record_.type().declaration]; }
  size_t size() const { return declaration().fields.size(); }
  FieldView operator[](size_t index) const {
    PBML_ASSERT(index < sizeOf(record_.slot()), "A struct's cell holds all of its fields.");
    const StructField& field = declaration().fields[index];
    return {field.name, record_.part(field.type, itemsOf(record_.slot())[index])};
  }
  PartIterator<StructView> begin() const { return {*this, 0}; }
  PartIterator<StructView> end() const { return {*this, size()}; }

 private:
  friend ValueView;
  explicit StructView(ValueView record) : record_(record) {}

  ValueView record_;
};

inline ListView ValueView::asList() const {
  slotOfKind(TypeKind::List);
  return ListView(*this);
}

inline MapView ValueView::asMap() const {
  slotOfKind(TypeKind::Map);
  return MapView(*this);
}

inline StructView ValueView::asStruct() const {
  slotOfKind(TypeKind::Struct);
  return StructView(*this);
}

template <typename Visitor>
decltype(auto) ValueView::visit(Visitor&& visitor) const {
  switch (kind()) {
    case TypeKind::Int: return visitor.integer(asInt());
    case TypeKind::Float: return visitor.real(asFloat());
    case TypeKind::Boolean: return visitor.boolean(asBoolean());
    case TypeKind::Enum: return visitor.enumValue(asEnum());
    case TypeKind::Object: return visitor.object(asObject());
    case TypeKind::String: return visitor.string(asString());
    case TypeKind::List: return visitor.list(asList());
    case TypeKind::Map: return visitor.map(asMap());
    case TypeKind::Struct: return visitor.record(asStruct());
    case TypeKind::Void: break;
  }
  // The result of a method that returns nothing reads as null.
  return visitor.object(kNull);
}

}  // namespace pbml::vm
