#include <span>
#include "core/json/writer.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::host {
namespace {

void writeShown(JsonWriter& json, const ShownValue& value) {
  using Kind = ShownValue::Kind;
  const std::span<const ShownValue> items = value.items;
  const auto writeEach = [&](const ShownValue& item) { writeShown(json, item); };
  switch (value.kind) {
    case Kind::Null: return json.null();
    case Kind::Int:
    case Kind::Object: return json.value(value.integer);
    case Kind::Float: return json.value(value.real);
    case Kind::Boolean: return json.value(value.integer != 0);
    case Kind::String:
    case Kind::Enum: return json.value(value.text);
    case Kind::List: return json.list(items, writeEach);
    case Kind::Map:
      return json.list([&] {
        for (size_t index = 0; index < items.size(); index += 2) json.list(items.subspan(index, 2), writeEach);
      });
    case Kind::Struct:
      return json.object([&] {
        for (size_t index = 0; index < items.size(); index += 2)
          writeShown(json.key(items[index].text), items[index + 1]);
      });
  }
}

void writeMembers(JsonWriter& json, const ShownObject& object) {
  json.member("id", object.id);
  json.member("class", object.className);
  json.member("parent", object.parent);
  json.member("owner", object.owner);
  json.key("attributes").object([&] {
    for (const ShownAttribute& attribute : object.attributes) writeShown(json.key(attribute.name), attribute.value);
  });
  if (object.seenIn) json.member("seenIn", object.seenIn);
  if (std::ranges::none_of(object.attributes,
                           [](const ShownAttribute& attribute) { return attribute.seenIn.has_value(); }))
    return;
  json.key("remembered").object([&] {
    for (const ShownAttribute& attribute : object.attributes) {
      if (attribute.seenIn) json.member(attribute.name, attribute.seenIn);
    }
  });
}

void writeMembers(JsonWriter& json, const Section& section) {
  json.member("heading", section.heading);
  json.member("lines", section.lines);
  json.member("table", section.table);
  json.key("objects").list(section.objects, [&](const ShownObject* object) { json.value(object->id); });
  json.member("layout", section.layout == Layout::Table ? "Table" : "Cards");
  json.key("sections").list(section.sections, [&](const Section& inner) {
    json.object([&] { writeMembers(json, inner); });
  });
}

void writeMembers(JsonWriter& json, const Message& message) {
  json.member("heading", message.heading);
  json.member("text", message.text);
}

void writeMembers(JsonWriter& json, const OrderRecord& order) {
  json.member("line", order.line);
  json.member("text", order.text);
  json.member("accepted", order.status == OrderStatus::Accepted);
  json.member("reason", order.status == OrderStatus::Refused ? std::string_view(order.reason) : "");
  json.member("replies", order.replies);
  json.member("standing", order.standing);
  json.member("waiting", order.status == OrderStatus::Waiting);
}

template <typename Item>
void writeObjectLines(JsonWriter& json, std::string_view name, const std::vector<Item>& items) {
  const auto writeItem = [&](const Item& item) { json.object([&] { writeMembers(json, item); }); };
  json.key(name).listOfLines(items, writeItem, JsonLayout::Compact);
}

void writeMembers(JsonWriter& json, const Report& report) {
  json.member("turn", report.turn);
  json.member("turnName", report.turnName);
  json.member("player", report.player);
  json.member("playing", report.playing);
  json.member("over", report.over);
  json.member("winners", report.winners);
  json.memberOrNull("waitingFor", report.waitingFor());
  json.member("waitingForAll", report.waitingForAll);
  if (report.question) {
    json.key("question").object([&] {
      json.member("command", report.question->command.name);
      json.member("prompt", report.question->command.doc);
      json.member("usage", usageOf(report.question->command));
    });
  }
  if (!report.prompt.empty()) json.member("prompt", report.prompt);
  json.member("standingOrders", report.standingOrders);
  writeObjectLines(json, "messages", report.messages);
  writeObjectLines(json, "orders", report.orders);
  writeObjectLines(json, "objects", report.objects);
  if (report.sections) writeObjectLines(json, "sections", *report.sections);
}

}  // namespace

void writeVerdictMembers(JsonWriter& json, const CheckedOrder& line) {
  constexpr std::array<std::string_view, 3> kVerdicts = {"warning", "ok", "refused"};
  json.member("line", line.line);
  json.member("text", line.text);
  json.member("verdict", kVerdicts.at(static_cast<size_t>(line.status)));
  json.member("reason", line.reason);
  json.member("tried", line.tried);
}

std::string reportAsJson(const Report& report) {
  std::string text;
  JsonWriter json(text, JsonLayout::Lines);
  json.object([&] { json.inLayout(JsonLayout::Compact, [&] { writeMembers(json, report); }); });
  text += '\n';
  return text;
}

}  // namespace pbml::host
