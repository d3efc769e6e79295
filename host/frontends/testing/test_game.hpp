#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/engine/session/session.hpp"

namespace pbml::host {

struct TestResult {
  /// The assertion or run-time error that stopped it.
  std::optional<Diagnostic> failure;
  /// The run-time errors that rejected its orders.
  std::vector<OrderError> orderErrors;
};

/// Runs a `test` block in a session that has not been set up, with the players alice and bob. Nobody is waited for.
TestResult runTest(Session& session, const Test& test);

std::string nameInTests(SeatId seat);

/// The options that the test sets.
vm::OptionValues optionsOf(const Test& test, const vm::Image& image);

}  // namespace pbml::host
