#pragma once

#include <array>
#include <string>
#include <string_view>

#include "host/engine/report/render.hpp"
#include "host/html/page.hpp"
#include "host/storage/database.hpp"

namespace pbml::storage {

/// What a report is written from.
struct ReportSource {
  const host::Report& report;
  const Database& database;

  std::string token() const { return database.token(report.player); }
  /// The player's JSON report of the turn before, or empty.
  std::string earlierJson() const {
    const std::optional<Entry> earlier = database.lastEntryOfTurn(report.turn - 1);
    return earlier ? database.report(earlier->id, report.player, "json").value_or("") : "";
  }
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
                 [](const ReportSource& source) { return host::reportAsText(source.report, source.token()); }},
    ReportFormat{"json", "json", "application/json",
                 [](const ReportSource& source) { return host::reportAsJson(source.report); }},
    ReportFormat{"html", "html", "text/html",
                 [](const ReportSource& source) { return html::reportAsHtml(source.report, source.earlierJson()); }},
};

}  // namespace pbml::storage
