#include "vm/world/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "core/text/format_float.hpp"
#include "vm/value/view.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {
namespace {

class TextWriter {
 public:
  TextWriter(Slot& text, const Program& program, const Layout& layout, const World* world)
      : text_(text), program_(program), layout_(layout), world_(world) {}

  void integer(int64_t number) {
    const fmt::format_int digits(number);
    put({digits.data(), digits.size()});
  }
  void real(double number) { put(formatFloat(number)); }
  void boolean(bool truth) { put(truth ? "true" : "false"); }
  void enumValue(EnumValue value) { put(value.name); }
  void string(std::string_view text) { put(text); }

  void object(Ref reference) {
    if (reference == kNull) return put("null");
    put(program_.classes[layout_.classOf(reference)].name);
    put("#");
    integer(world_ == nullptr ? layout_.idOf(reference) : world_->numberOf(reference));
  }

  void list(ListView items) {
    std::string_view separator;
    put("[");
    for (const ValueView item : items) {
      put(std::exchange(separator, ", "));
      item.visit(*this);
    }
    put("]");
  }

  void map(MapView entries) {
    if (entries.empty()) return put("[:]");
    std::string_view separator = "[";
    entries.forEach([&](ValueView key, ValueView value) {
      put(std::exchange(separator, ", "));
      key.visit(*this);
      put(": ");
      value.visit(*this);
    });
    put("]");
  }

  void record(StructView fields) {
    put(fields.declaration().name);
    if (fields.size() == 0) return put(" {}");
    std::string_view separator = " { ";
    for (const FieldView field : fields) {
      put(std::exchange(separator, ", "));
      put(field.name);
      put(": ");
      field.value.visit(*this);
    }
    put(" }");
  }

 private:
  void put(std::string_view text) { appendText(text_, text); }

  Slot& text_;
  const Program& program_;
  const Layout& layout_;
  /// Null where objects go by their ids, hidden or not.
  const World* world_;
};

}  // namespace

void appendValue(Slot& string, const World& world, TypeId type, Slot value) {
  ValueView(world.program(), type, value).visit(TextWriter(string, world.program(), world.layout(), &world));
}

std::string valueText(const Program& program, const Layout& layout, TypeId type, Slot value) {
  Local text;
  ValueView(program, type, value).visit(TextWriter(*text, program, layout, nullptr));
  return std::string(asText(*text));
}

std::string effectItemText(const World& world, TypeId type, Slot item) {
  const Program& program = world.program();
  const Type& described = program.types[type];
  if (described.kind == TypeKind::Object && item != kNull) return world.describe(item);
  if (described.kind == TypeKind::Struct) {
    const std::vector<StructField>& fields = program.structs[described.declaration].fields;
    const auto name = std::ranges::find(fields, "name", &StructField::name);
    if (name != fields.end())
      return valueText(program, world.layout(), name->type, itemsOf(item)[static_cast<size_t>(name - fields.begin())]);
  }
  return valueText(program, world.layout(), type, item);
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
