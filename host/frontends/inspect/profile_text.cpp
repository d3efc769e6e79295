#include "host/frontends/inspect/profile_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "host/engine/report/text_table.hpp"

namespace pbml::host {

std::string profileAsText(const vm::Profile& profile, const Program& program) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  std::vector<std::pair<std::pair<StepId, FunctionId>, vm::Profile::Row>> rows(profile.rows.begin(),
                                                                               profile.rows.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.time; });
  std::chrono::nanoseconds total{1};
  for (const auto& row : rows) total += row.second.time;

  TextTable table({"ms", "share", "runs", "step", "code", "kept on one thread by"});
  for (const auto& [where, row] : rows) {
    table.addRow({fmt::format("{:.2f}", Milliseconds(row.time).count()),
                  fmt::format("{:.1f}%", 100 * (Milliseconds(row.time) / total)), std::to_string(row.runs),
                  where.first == kNone ? "(set-up)" : program.steps[where.first].name,
                  where.second == kNone ? "(commit)" : program.functions[where.second].name,
                  row.keptInOrderBy.valid() ? program.sources.describe(row.keptInOrderBy) : ""});
  }
  return table.text("");
}

std::string stagesAsText(const StageClock::Times& times) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const Milliseconds total = std::accumulate(times.begin(), times.end(), std::chrono::nanoseconds(1));
  TextTable table({"ms", "share", "stage"});
  for (size_t stage = 0; stage < times.size(); ++stage) {
    const Milliseconds time = times.at(stage);
    table.addRow({fmt::format("{:.2f}", time.count()), fmt::format("{:.1f}%", 100 * (time / total)),
                  std::string(kStageNames.at(stage))});
  }
  return table.text("");
}

}  // namespace pbml::host
