#pragma once

#include <string>
#include <string_view>

#include "host/engine/report/report.hpp"

namespace pbml::host {

/// For people. It ends with an orders template, whose header carries the token if one is given.
std::string reportAsText(const Report& report, std::string_view token = {});

/// For a player at a prompt: without a template, and with what matters most at the bottom.
std::string reportForPrompt(const Report& report, bool withCommands);

/// The template alone.
std::string ordersTemplate(const Report& report, std::string_view token = {});

/// For programs; ends with a line feed.
std::string reportAsJson(const Report& report);

}  // namespace pbml::host
