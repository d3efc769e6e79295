#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pbml::cli {

enum class ExitStatus : uint8_t {
  Done = 0,
  /// Compile errors, refused orders, failed tests, a difference found.
  BadInput = 1,
  /// Also a file that cannot be read or written.
  BadUsage = 2,
  /// A run-time error stopped the turn, and nothing was saved.
  RuntimeError = 3,
  /// A fault in PbML itself; the number is EX_SOFTWARE of sysexits.h.
  InternalError = 70,
  /// `pbml mail` could not use the game. EX_TEMPFAIL makes a mail system keep the message and deliver it again.
  TryLater = 75,
};

/// Ends the program with `program: error: message` and a status.
class CommandError : public std::runtime_error {
 public:
  CommandError(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}

  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

class UsageError : public CommandError {
 public:
  explicit UsageError(const std::string& message) : CommandError(ExitStatus::BadUsage, message) {}
};

}  // namespace pbml::cli
