#pragma once

#include <cstdint>
#include <string>

#include "core/diagnostics/diagnostic.hpp"

namespace pbml::host {

/// A run-time error that rejected an order. It is for the host alone.
struct OrderError {
  std::string player;
  int64_t line = 0;
  Diagnostic diagnostic;
};

}  // namespace pbml::host
