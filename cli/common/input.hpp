#pragma once

#include <optional>
#include <string>

namespace pbml::cli {

/// Waits for at most `milliseconds`, or if that is negative for ever. The end of standard input counts as input.
bool inputIsWaiting(int milliseconds);

/// Whatever bytes come next, without buffering. Nothing at the end.
std::optional<std::string> readSomeInput();

}  // namespace pbml::cli
