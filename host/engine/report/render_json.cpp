#include "host/engine/report/render.hpp"
#include "host/engine/report/report_json.hpp"

namespace pbml::host {
namespace {

ReportJson jsonOf(const ShownValue& value) {
  using Kind = ShownValue::Kind;
  ReportJson items = value.kind == Kind::Struct ? ReportJson::object() : ReportJson::array();
  switch (value.kind) {
    case Kind::Null: return nullptr;
    case Kind::Int:
    case Kind::Object: return value.integer;
    case Kind::Float: return value.real;
    case Kind::Boolean: return value.integer != 0;
    case Kind::String:
    case Kind::Enum: return value.text;
    case Kind::List:
      for (const ShownValue& item : value.items) items.push_back(jsonOf(item));
      break;
    case Kind::Map:
      for (size_t index = 0; index < value.items.size(); index += 2) {
        items.push_back(ReportJson::array({jsonOf(value.items[index]), jsonOf(value.items[index + 1])}));
      }
      break;
    case Kind::Struct:
      for (size_t index = 0; index < value.items.size(); ++index)
        items.get_ref<ReportJson::object_t&>()[value.names[index]] = jsonOf(value.items[index]);
      break;
  }
  return items;
}

ReportJson jsonOf(const ShownObject& object) {
  const auto idOrNull = [](std::optional<int64_t> id) { return id ? ReportJson(*id) : ReportJson(); };
  ReportJson::object_t attributes;
  for (const ShownAttribute& attribute : object.attributes) attributes[attribute.name] = jsonOf(attribute.value);
  return {{"id", object.id},
          {"class", object.className},
          {"parent", idOrNull(object.parent)},
          {"owner", idOrNull(object.owner)},
          {"attributes", std::move(attributes)}};
}

ReportJson jsonOf(const Message& message) { return {{"heading", message.heading}, {"text", message.text}}; }

ReportJson jsonOf(const OrderRecord& order) {
  return {{"line", order.line},
          {"text", order.text},
          {"accepted", order.status == OrderStatus::Accepted},
          {"reason", order.status == OrderStatus::Refused ? order.reason : ""},
          {"replies", order.replies},
          {"standing", order.standing},
          {"waiting", order.status == OrderStatus::Waiting}};
}

std::string compactText(const ReportJson& json) {
  return json.dump(-1, ' ', false, ReportJson::error_handler_t::replace);
}

void appendMember(std::string& text, std::string_view name, const ReportJson& value) {
  text.append("  \"").append(name).append("\": ").append(compactText(value)).append(",\n");
}

/// One item to a line, so that a large world is never held as a tree.
template <typename Item>
void appendItems(std::string& text, std::string_view name, const std::vector<Item>& items, std::string_view ending) {
  text.append("  \"").append(name).append("\": [");
  for (const Item& item : items)
    text.append(&item == items.data() ? "\n    " : ",\n    ").append(compactText(jsonOf(item)));
  text.append(items.empty() ? "]" : "\n  ]").append(ending);
}

}  // namespace

std::string reportAsJson(const Report& report) {
  std::string text = "{\n";
  appendMember(text, "turn", report.turn);
  appendMember(text, "turnName", report.turnName);
  appendMember(text, "player", report.player);
  appendMember(text, "playing", report.playing);
  appendMember(text, "over", report.over);
  appendMember(text, "winners", report.winners);
  appendMember(text, "waitingFor", report.waitingFor.empty() ? ReportJson() : ReportJson(report.waitingFor));
  appendMember(text, "standingOrders", report.standingOrders);
  appendItems(text, "messages", report.messages, ",\n");
  appendItems(text, "orders", report.orders, ",\n");
  appendItems(text, "objects", report.objects, "\n}\n");
  return text;
}

}  // namespace pbml::host
