#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pbml {

enum class Severity : uint8_t { Warning, Error };

/// The kind of a diagnostic; see codes.def.
enum class Code : uint8_t {
#define PBML_DIAGNOSTIC(id, name, severity, summary) id,
#include "core/diagnostics/codes.def"
#undef PBML_DIAGNOSTIC
};

struct CodeInfo {
  Code code;
  std::string_view name;
  Severity severity;
  std::string_view summary;
};

/// Indexed by `Code`.
inline constexpr std::array kCodes = {
#define PBML_DIAGNOSTIC(id, name, severity, summary) CodeInfo{Code::id, name, Severity::severity, summary},
#include "core/diagnostics/codes.def"
#undef PBML_DIAGNOSTIC
};

/// The stable name, such as `null-reference`.
constexpr std::string_view name(Code code) { return kCodes[static_cast<size_t>(code)].name; }
constexpr Severity severity(Code code) { return kCodes[static_cast<size_t>(code)].severity; }
constexpr std::string_view summary(Code code) { return kCodes[static_cast<size_t>(code)].summary; }
constexpr std::string_view name(Severity level) { return level == Severity::Error ? "error" : "warning"; }

constexpr std::optional<Code> codeNamed(std::string_view stableName) {
  for (const CodeInfo& info : kCodes) {
    if (info.name == stableName) return info.code;
  }
  return std::nullopt;
}

}  // namespace pbml
