#pragma once

#include <optional>
#include <string_view>

#include "host/engine/report/report.hpp"
#include "host/html/onward_search.hpp"

namespace pbml::html {

using host::Report;
using host::ShownAttribute;
using host::ShownObject;
using host::ShownValue;
using host::Sight;

// These find an attribute by name, and give nothing if the player sees none of that name and kind.

const ShownValue* valueOf(const ShownObject& object, std::string_view name);
const ShownValue* valueOf(const ShownObject& object, std::string_view name, OnwardSearch& search);
std::optional<double> numberOf(const ShownObject& object, std::string_view name);
/// It may be a string or an enum.
std::string_view textOf(const ShownObject& object, std::string_view name);
std::optional<int64_t> referenceOf(const ShownObject& object, std::string_view name);
bool flagOf(const ShownObject& object, std::string_view name);

}  // namespace pbml::html
