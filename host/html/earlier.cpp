#include "host/html/earlier.hpp"

#include <algorithm>

#include "host/engine/report/report_json.hpp"

namespace pbml::html {
namespace {

/// About 20,000 objects. Nobody reads a list of what changed among more.
constexpr size_t kLongestEarlierReport = size_t{4} << 20U;

using host::ReportJson;

ShownValue valueLike(const ReportJson& json, const ShownValue& model) {
  using Kind = ShownValue::Kind;
  if (json.is_null()) return {};
  if (json.is_boolean()) return {Kind::Boolean, json.get<bool>() ? 1 : 0};
  if (json.is_number_float()) return {Kind::Float, 0, json.get<double>()};
  if (json.is_string()) return {model.kind == Kind::Enum ? Kind::Enum : Kind::String, 0, 0, json.get<std::string>()};
  if (json.is_number()) {
    return {model.kind == Kind::Object || model.kind == Kind::Null ? Kind::Object : Kind::Int, json.get<int64_t>()};
  }
  ShownValue value{Kind::List};
  const auto append = [&](const ReportJson& item) {
    const size_t index = value.items.size();
    value.items.push_back(index < model.items.size() ? valueLike(item, model.items[index]) : ShownValue());
  };
  if (json.is_object()) value.kind = Kind::Struct;
  if (model.kind == Kind::Map) value.kind = Kind::Map;
  for (const ReportJson& item : json) {
    if (value.kind == Kind::Map) {
      std::for_each(item.begin(), item.end(), append);
    } else {
      append(item);
    }
  }
  return value;
}

ShownObject objectLike(const ReportJson& json, const Report& now) {
  const auto idIn = [&](const char* member) {
    return json.at(member).is_null() ? std::nullopt : std::optional(json.at(member).get<int64_t>());
  };
  ShownObject object{json.at("id").get<int64_t>(), json.at("class").get<std::string>()};
  object.parent = idIn("parent");
  object.owner = idIn("owner");
  const ShownObject* successor = now.find(object.id);
  const ShownValue number{ShownValue::Kind::Int};
  OnwardSearch search;
  for (const auto& member : json.at("attributes").items()) {
    const ShownValue* model = successor == nullptr ? nullptr : valueOf(*successor, member.key(), search);
    object.attributes.push_back({member.key(), valueLike(member.value(), model == nullptr ? number : *model)});
  }
  object.name = textOf(object, "name");
  return object;
}

}  // namespace

std::optional<Report> readEarlier(std::string_view json, const Report& now) {
  if (json.empty() || json.size() > kLongestEarlierReport) return std::nullopt;
  const ReportJson parsed = ReportJson::parse(json);
  Report earlier;
  earlier.turn = parsed.at("turn").get<int64_t>();
  earlier.turnName = parsed.at("turnName").get<std::string>();
  for (const ReportJson& object : parsed.at("objects")) earlier.objects.push_back(objectLike(object, now));
  return earlier;
}

bool isSame(const ShownValue& before, const ShownValue& now) {
  return before.kind == now.kind && before.integer == now.integer && before.real == now.real &&
         (now.kind == ShownValue::Kind::Struct || before.text == now.text) &&
         std::ranges::equal(before.items, now.items, isSame);
}

}  // namespace pbml::html
