#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/driver/compile.hpp"
#include "core/diagnostics/render.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/session/session.hpp"

namespace pbml::host {

inline std::unique_ptr<Rules> rulesFrom(const std::string& source, const std::string& phases = "MAIN") {
  WorldFiles files;
  files.phases = phases;
  files.sources["main.pbml"] = source;
  const Compilation compilation = compile(files);
  std::string errors;
  for (const Diagnostic& diagnostic : compilation.diagnostics) errors += renderText(diagnostic, compilation.sources);
  if (!compilation.program) throw std::runtime_error(errors);
  return std::make_unique<Rules>(compilation.program);
}

inline constexpr SeatId kAnn = 0;
inline constexpr SeatId kBob = 1;

/// A game between ann and bob, set up, which keeps what it prints.
class Table : public vm::Console {
 public:
  explicit Table(const Rules& rules) : session(rules, optionsFor(*this)) {
    session.setUp(std::vector<Entrant>{{"ann"}, {"bob"}});
  }

  void print(std::string_view text) override { printed += text; }

  void send(SeatId seat, std::string_view orders) { session.handIn(seat, readSheet(orders, session.seats())); }
  std::string text(SeatId seat) { return reportAsText(makeReport(session, seat)); }
  std::string json(SeatId seat) { return reportAsJson(makeReport(session, seat)); }
  std::vector<std::string> outcomes(SeatId seat) const { return outcomesOf(session.seats()[seat].orders); }
  std::vector<std::string> check(SeatId seat, std::string_view orders) {
    return outcomesOf(session.check(seat, readSheet(orders, session.seats())));
  }

  std::string printed;
  Session session;

 private:
  static vm::GameOptions optionsFor(vm::Console& console) {
    vm::GameOptions options;
    options.console = &console;
    return options;
  }

  /// `ok`, `no: reason` or `waits`, which may have a reason too.
  static std::vector<std::string> outcomesOf(const auto& records) {
    std::vector<std::string> outcomes;
    for (const OrderRecord& record : records) {
      const char* const pending = record.status == OrderStatus::Refused ? "no" : "waits";
      outcomes.emplace_back(record.status == OrderStatus::Accepted ? "ok" : pending);
      if (!record.reason.empty()) outcomes.back() += ": " + record.reason;
    }
    return outcomes;
  }
};

}  // namespace pbml::host
