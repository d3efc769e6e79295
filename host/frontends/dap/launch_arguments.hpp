#pragma once

#include <nlohmann/json.hpp>

#include "host/frontends/dap/debuggee.hpp"

namespace pbml::dap {

using Json = nlohmann::json;

/// Makes the `Launch::readOrders` of a folder.
using OrdersOpener = std::function<std::function<Sheets(const host::Session&)>(const std::filesystem::path&)>;

/// Throws `Refusal` and `Json::exception`.
Launch launchOf(const Json& arguments, const OrdersOpener& openOrders);

}  // namespace pbml::dap
