#pragma once

#include <string>
#include <string_view>

#include "host/engine/report/report.hpp"
#include "host/engine/report/section.hpp"

namespace pbml::host {

/// Sets a section as plain text under its underlined heading. Gives nothing if the section is empty.
std::string sectionAsText(const Section& section, const Report& report);

/// Puts an empty line and an underlined heading before a body that is escaped already. Gives nothing without a body.
std::string underHeading(std::string_view heading, std::string_view body);
std::string underlined(std::string_view title, char line);

/// Gives each line of a text, escaped, after a mark. The mark keeps a report that is sent back whole from being read as
/// orders.
std::string markedLines(std::string_view text, std::string_view mark);
/// The same with another mark on the first line, which shows where the text begins.
std::string markedLines(std::string_view text, std::string_view firstMark, std::string_view laterMark);

}  // namespace pbml::host
