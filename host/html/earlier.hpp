#pragma once

#include <optional>
#include <string_view>

#include "host/html/attributes.hpp"

namespace pbml::html {

/// The objects of a JSON report that the same player was sent before `now`. JSON does not tell a reference from a
/// number or a map from a list, so values take their kinds from `now`. Nothing if the text is empty or too long.
std::optional<Report> readEarlier(std::string_view json, const Report& now);

/// Compares a value of an earlier report with one of a later.
bool isSame(const ShownValue& before, const ShownValue& now);

}  // namespace pbml::html
