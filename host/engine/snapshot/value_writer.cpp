#include "host/engine/snapshot/value_writer.hpp"

#include "core/text/format_float.hpp"

namespace pbml::snapshot {

namespace {

struct ValueWriter {
  JsonWriter& json;
  const vm::World& world;
  const std::function<void()>& afterPart;

  void integer(int64_t number) const { json.value(number); }
  void real(double number) const { json.verbatim(formatFloat(number)); }
  void boolean(bool truth) const { json.value(truth); }
  void enumValue(vm::EnumValue value) const { json.value(value.name); }
  void string(std::string_view text) const { json.value(text); }
  void object(vm::Ref reference) const { reference == vm::kNull ? json.null() : json.value(world.idOf(reference)); }

  void list(vm::ListView items) const {
    json.list(items, [&](vm::ValueView item) {
      item.visit(*this);
      afterPart();
    });
  }

  void map(vm::MapView entries) const {
    json.list([&] {
      entries.forEach([&](vm::ValueView key, vm::ValueView value) {
        json.list([&] {
          key.visit(*this);
          value.visit(*this);
        });
        afterPart();
      });
    });
  }

  void record(vm::StructView fields) const {
    json.object([&] {
      for (const vm::FieldView field : fields) {
        json.key(field.name);
        field.value.visit(*this);
      }
    });
  }
};

}  // namespace

void writeValue(JsonWriter& json, const vm::World& world, vm::ValueView value, const std::function<void()>& afterPart) {
  value.visit(ValueWriter{json, world, afterPart});
}

}  // namespace pbml::snapshot
