#pragma once

#include <string>
#include <string_view>

#include "core/json/writer.hpp"
#include "host/engine/orders/checked_order.hpp"
#include "host/engine/report/report.hpp"

namespace pbml::host {

/// Writes the report for people. It ends with an orders template, whose header carries the token if one is given.
std::string reportAsText(const Report& report, std::string_view token = {});

/// Writes it for a player at a prompt, without a template and with what matters most at the bottom.
std::string reportForPrompt(const Report& report, bool withCommands);

/// Writes the template alone. Its comments are short enough for mail to leave them whole.
std::string ordersTemplate(const Report& report, std::string_view token = {});

/// Writes the report for programs. It ends with a line feed.
std::string reportAsJson(const Report& report);

/// Writes the answer to a line that has been checked, within an object.
void writeVerdictMembers(JsonWriter& json, const CheckedOrder& line);

}  // namespace pbml::host
