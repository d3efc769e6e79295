#pragma once

#include <array>
#include <string>
#include <string_view>

#include "host/report/render.hpp"

namespace pbml::storage {

/// A form of report that every turn stores, and copies to `reports/`.
struct ReportFormat {
  /// As `--format` names it.
  std::string_view name;
  std::string_view extension;
  std::string (*render)(const host::Report& report, std::string_view token);
};

inline constexpr std::array kReportFormats = {
    ReportFormat{"text", "txt", host::reportAsText},
    ReportFormat{"json", "json",
                 [](const host::Report& report, std::string_view) { return host::reportAsJson(report); }},
};

}  // namespace pbml::storage
