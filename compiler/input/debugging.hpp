#pragma once

#include <map>
#include <string>

#include "core/source/span.hpp"

namespace pbml {

/// A pure expression that a debugger can have worked out just before a statement, with that statement's names.
struct Probe {
  std::string text;
  bool isCondition = false;
};

/// What is compiled into a program for a debugger.
struct Debugging {
  /// By the span of their statements.
  std::map<Span, Probe> probes = {};
};

}  // namespace pbml
