#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostics/diagnostic.hpp"
#include "core/source/source_file.hpp"

namespace pbml::cli {

enum class Stream : uint8_t { Input, Output, Error };

bool isTerminal(Stream stream);
/// On a terminal that has colours, unless NO_COLOR is set.
bool usesColour(Stream stream);

/// Writes results to standard output, with control characters escaped if that is a terminal. Throws `FileError`.
void writeOutput(std::string_view text);
/// Throws `FileError` if anything written to standard output so far was lost.
void flushOutput();

/// Writes to standard error, after the results so far, with control characters escaped. Adds no line feed.
void writeMessage(std::string_view text);
void writeWarnings(const std::vector<std::string>& sentences);

/// Writes to standard error, in colour where that is wanted.
void writeDiagnostics(std::span<const Diagnostic> diagnostics, const SourceSet& sources);

/// Shows `text` on the terminal's last line until anything else is written. Empty text clears it.
void showStatusLine(std::string_view text);
/// Clears the terminal, and what has scrolled off it.
void clearScreen();

}  // namespace pbml::cli
