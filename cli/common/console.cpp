#include "cli/common/console.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "core/diagnostics/render.hpp"
#include "core/io/file.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::cli {
namespace {

std::atomic<bool> statusLineShown = false;
/// Kept until `flushOutput`, since a failed flush drops what it could not write.
std::atomic<int> outputErrno = 0;

std::string_view environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

bool takesEscapeSequences(Stream stream) { return isTerminal(stream) && environment("TERM") != "dumb"; }

void flushQuietly() {
  if (std::fflush(stdout) != 0) outputErrno = errno;
}

/// A failure is ignored: there is nowhere left to report it.
void putError(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

void clearStatusLine() {
  if (statusLineShown.exchange(false)) putError("\r\x1b[K");
}

void putAfterOutput(std::string_view text) {
  clearStatusLine();
  flushQuietly();
  putError(text);
}

[[noreturn]] void throwOutputError(int number) {
  throw FileError("write", "standard output", std::error_code(number != 0 ? number : EIO, std::generic_category()));
}

void putOutput(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throwOutputError(errno);
}

}  // namespace

bool isTerminal(Stream stream) {
  static const std::array<bool, 3> kTerminals = {::isatty(STDIN_FILENO) != 0, ::isatty(STDOUT_FILENO) != 0,
                                                 ::isatty(STDERR_FILENO) != 0};
  return kTerminals[static_cast<size_t>(stream)];
}

bool usesColour(Stream stream) { return takesEscapeSequences(stream) && environment("NO_COLOR").empty(); }

void writeOutput(std::string_view text) {
  if (!isTerminal(Stream::Output)) return putOutput(text);
  clearStatusLine();
  putOutput(escapeLinesForTerminal(text));
}

void flushOutput() {
  flushQuietly();
  if (std::ferror(stdout) != 0) throwOutputError(outputErrno);
}

void writeMessage(std::string_view text) { putAfterOutput(escapeLinesForTerminal(text)); }

void writeWarnings(const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) writeMessage("pbml: warning: " + sentence + '\n');
}

void writeDiagnostics(std::span<const Diagnostic> diagnostics, const SourceSet& sources) {
  const TextStyle style{.colour = usesColour(Stream::Error)};
  for (const Diagnostic& diagnostic : diagnostics) putAfterOutput(renderText(diagnostic, sources, style));
}

void showStatusLine(std::string_view text) {
  if (text.empty()) return clearStatusLine();
  if (!takesEscapeSequences(Stream::Error)) return;
  putAfterOutput(escapeForTerminal(text));
  statusLineShown = true;
}

void clearScreen() {
  if (takesEscapeSequences(Stream::Error)) putAfterOutput("\x1b[H\x1b[2J\x1b[3J");
}

}  // namespace pbml::cli
