#pragma once

#include <array>
#include <string>
#include <string_view>

#include "host/engine/report/render.hpp"
#include "host/html/page.hpp"

namespace pbml::storage {

/// What a report is written from.
struct ReportSource {
  const host::Report& report;
  std::string token;
  /// What the same player saw in the turn before, or null.
  const host::Sight* earlier;
  /// The world's picture, or null.
  const html::Backdrop* backdrop;
};

/// A form of report that every turn stores, and copies to `reports/`.
struct ReportFormat {
  /// As `--format` names it.
  std::string_view name;
  std::string_view extension;
  std::string_view mediaType;
  std::string (*render)(const ReportSource& source);
};

inline constexpr std::array kReportFormats = {
    ReportFormat{"text", "txt", "text/plain",
                 [](const ReportSource& source) { return host::reportAsText(source.report, source.token); }},
    ReportFormat{"json", "json", "application/json",
                 [](const ReportSource& source) { return host::reportAsJson(source.report); }},
    ReportFormat{
        "html", "html", "text/html",
        [](const ReportSource& source) { return html::reportAsHtml(source.report, source.earlier, source.backdrop); }},
};

}  // namespace pbml::storage
