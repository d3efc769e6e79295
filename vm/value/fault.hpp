#pragma once

#include <exception>
#include <string>
#include <utility>

#include "core/diagnostics/diagnostic.hpp"

namespace pbml::vm {

/// A run-time error. Code that does not know the place throws it without one, and the interpreter adds it.
class Fault : public std::exception {
 public:
  explicit Fault(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  Fault(Code code, std::string message, Span span = {}) : diagnostic_{code, span, std::move(message)} {}

  const char* what() const noexcept override { return diagnostic_.message.c_str(); }
  const Diagnostic& diagnostic() const { return diagnostic_; }
  Diagnostic& diagnostic() { return diagnostic_; }

  /// Running out of memory stops the turn even inside an order.
  bool outOfMemory = false;
  /// The message of the `require` that failed, if that is what happened.
  std::optional<std::string> refusal;
  bool outOfSteps = false;

 private:
  Diagnostic diagnostic_;
};

}  // namespace pbml::vm
