#include "host/engine/snapshot/json_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text/nearest_name.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/snapshot/errors.hpp"

namespace pbml::snapshot {

bool JsonView::isNull() const { return value_.is_null(); }

bool JsonView::boolean() const {
  expect(value_.is_boolean(), "true or false");
  return value_.get<bool>();
}

int64_t JsonView::integer(int64_t least, int64_t most) const {
  const bool tooLarge = value_.is_number_unsigned() && value_.get<uint64_t>() > INT64_MAX;
  // Some programs write every number with a point. Beyond this size they may have rounded it.
  constexpr double kExactLimit = 0x1p53;
  const double real = value_.is_number_float() ? value_.get<double>() : kExactLimit;
  const bool isWhole = value_.is_number_integer() || (std::abs(real) < kExactLimit && std::trunc(real) == real);
  expect(isWhole && !tooLarge, "a whole number of at most 64 bits");
  const auto number = value_.get<int64_t>();
  if (number < least || number > most) fail(fmt::format("{} is not between {} and {}", number, least, most));
  return number;
}

double JsonView::number() const {
  expect(value_.is_number(), "a number");
  return value_.get<double>();
}

const std::string& JsonView::text() const {
  expect(value_.is_string(), "a string");
  return value_.get_ref<const std::string&>();
}

size_t JsonView::size() const {
  expect(value_.is_array(), "a list");
  return value_.size();
}

JsonView JsonView::at(size_t index) const {
  if (index >= size()) fail("the list is too short");
  return {value_[index], this, {}, index};
}

void JsonView::forEachItem(const std::function<void(const JsonView&)>& visit) const {
  for (size_t index = 0; index < size(); ++index) visit(at(index));
}

JsonView JsonView::operator[](std::string_view key) const {
  const std::optional<JsonView> member = find(key);
  if (!member) fail(fmt::format("`{}` is missing", key));
  return *member;
}

std::optional<JsonView> JsonView::find(std::string_view key) const {
  expect(value_.is_object(), "an object");
  const auto found = value_.find(key);
  if (found == value_.end()) return std::nullopt;
  return JsonView(*found, this, found.key(), 0);
}

void JsonView::forEachMember(const std::function<void(const std::string&, const JsonView&)>& visit) const {
  expect(value_.is_object(), "an object");
  for (auto member = value_.begin(); member != value_.end(); ++member) {
    visit(member.key(), JsonView(*member, this, member.key(), 0));
  }
}

void JsonView::allowOnly(const std::vector<std::string_view>& keys) const {
  forEachMember([&](const std::string& key, const JsonView& member) {
    if (std::ranges::find(keys, key) == keys.end())
      member.fail("unknown key" + host::suggestion(nearestName(key, keys)));
  });
}

void JsonView::fail(std::string_view problem) const {
  const std::string place = path();
  throw BadState(place.empty() ? std::string(problem) : fmt::format("{}: {}", place, problem));
}

void JsonView::expect(bool found, std::string_view wanted) const {
  if (found) return;
  constexpr size_t kShownCharacters = 40;
  const std::string_view container = value_.is_array() ? "a list" : "an object";
  fail(fmt::format("expected {}, but found {}", wanted,
                   value_.is_structured() ? container : abbreviate(value_.dump(), kShownCharacters)));
}

std::string JsonView::path() const {
  if (outer_ == nullptr) return std::string(key_);
  const std::string start = outer_->path();
  if (outer_->value_.is_array()) return fmt::format("{}[{}]", start, index_);
  return fmt::format("{}{}{}", start, start.empty() ? "" : ".", key_);
}

}  // namespace pbml::snapshot
