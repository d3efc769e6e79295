#include "vm/world/text.hpp"

#include <fmt/format.h>

#include "core/text/format_float.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

namespace pbml::vm {
namespace {

class TextWriter {
 public:
  TextWriter(Slot& string, const Program& program, const Layout& layout)
      : string_(string), program_(program), layout_(layout) {}

  void value(TypeId id, Slot slot, int depth) {
    checkValueDepth(depth);
    const Type& type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Void: return;
      case TypeKind::Int: return number(slot);
      case TypeKind::Float: return put(formatFloat(asFloat(slot)));
      case TypeKind::Boolean: return put(slot != 0 ? "true" : "false");
      case TypeKind::Enum: return put(program_.enums[type.declaration].values[static_cast<size_t>(slot)]);
      case TypeKind::Object: return object(slot);
      case TypeKind::String: return put(asText(slot));
      case TypeKind::List: return list(type, slot, depth + 1);
      case TypeKind::Map: return map(type, slot, depth + 1);
      case TypeKind::Struct: return record(program_.structs[type.declaration], slot, depth + 1);
    }
  }

 private:
  void put(std::string_view text) { appendText(string_, text); }

  void number(int64_t whole) {
    const fmt::format_int digits(whole);
    put({digits.data(), digits.size()});
  }

  void object(Ref reference) {
    if (reference == kNull) return put("null");
    put(program_.classes[layout_.classOf(reference)].name);
    put("#");
    number(layout_.idOf(reference));
  }

  void list(const Type& type, Slot slot, int depth) {
    std::string_view separator;
    put("[");
    for (const Slot item : itemsOf(slot)) {
      put(std::exchange(separator, ", "));
      value(type.element, item, depth);
    }
    put("]");
  }

  void map(const Type& type, Slot slot, int depth) {
    if (sizeOf(slot) == 0) return put("[:]");
    const Local ordered = inKeyOrder(slot);
    std::string_view separator = "[";
    for (const MapEntry& entry : entriesOf(*ordered)) {
      put(std::exchange(separator, ", "));
      value(type.key, entry.key, depth);
      put(": ");
      value(type.element, entry.value, depth);
    }
    put("]");
  }

  void record(const Struct& declaration, Slot slot, int depth) {
    put(declaration.name);
    if (declaration.fields.empty()) return put(" {}");
    for (size_t i = 0; i < declaration.fields.size(); ++i) {
      put(i == 0 ? " { " : ", ");
      put(declaration.fields[i].name);
      put(": ");
      value(declaration.fields[i].type, itemsOf(slot)[i], depth);
    }
    put(" }");
  }

  Slot& string_;
  const Program& program_;
  const Layout& layout_;
};

}  // namespace

void appendValue(Slot& string, const Program& program, const Layout& layout, TypeId type, Slot value) {
  TextWriter(string, program, layout).value(type, value, 0);
}

std::string valueText(const Program& program, const Layout& layout, TypeId type, Slot value) {
  Local text;
  appendValue(*text, program, layout, type, value);
  return std::string(asText(*text));
}

std::string pathText(const Program& program, const Layout& layout, TypeId type, std::span<const Slot> path) {
  std::string text;
  for (const Slot key : path) {
    const Type& container = program.types[type];
    if (container.kind == TypeKind::Struct) {
      text += "." + program.structs[container.declaration].fields[static_cast<size_t>(key)].name;
    } else {
      text += "[" + valueText(program, layout, container.kind == TypeKind::Map ? container.key : kIntType, key) + "]";
    }
    type = program.partType(type, static_cast<uint32_t>(key));
  }
  return text;
}

}  // namespace pbml::vm
