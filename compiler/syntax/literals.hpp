#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/token.hpp"
#include "core/diagnostics/diagnostic.hpp"

namespace pbml::syntax {

/// Nothing if it does not fit. A hexadecimal literal may fill all 64 bits, as a mask does.
std::optional<int64_t> intValue(std::string_view literal, bool negated);

/// Nothing if it is too large or too small for a float.
std::optional<double> floatValue(std::string_view literal);

/// The characters of a string, or of a piece of an interpolated one. Adds an error for the first bad escape.
std::string stringValue(FileId file, const Token& token, std::vector<Diagnostic>& errors);

}  // namespace pbml::syntax
