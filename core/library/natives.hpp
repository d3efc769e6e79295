#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pbml {

/// What a native function does besides giving its result.
enum class Conduct : uint8_t {
  /// Written without parentheses, and pure.
  Constant,
  Pure,
  /// Changes its receiver, which must be a local or a part of one; otherwise pure.
  Mutates,
  /// Pure, but not allowed in a constant.
  ReadsGame,
  Draws,
  Changes,
  /// Only for `test` blocks and the functions that they alone call.
  DrivesGame
};

enum class Native : uint16_t {
#define PBML_NATIVE(function, owner, name, parameters, result, conduct, summary) function,
#include "core/library/natives.def"
#undef PBML_NATIVE
};

struct NativeInfo {
  std::string_view owner;
  std::string_view name;
  std::string_view parameters;
  std::string_view result;
  Conduct conduct;
  std::string_view summary;

  /// The receiver included.
  constexpr uint32_t parameterCount() const {
    uint32_t count = parameters.empty() ? 0 : 1;
    int depth = 0;
    for (const char letter : parameters) {
      if (letter == '<') ++depth;
      if (letter == '>') --depth;
      if (letter == ',' && depth == 0) ++count;
    }
    return count;
  }
};

inline constexpr std::array kNatives = {
#define PBML_NATIVE(function, owner, name, parameters, result, conduct, summary) \
  NativeInfo{owner, name, parameters, result, Conduct::conduct, summary},
#include "core/library/natives.def"
#undef PBML_NATIVE
};

constexpr const NativeInfo& info(Native native) { return kNatives[static_cast<size_t>(native)]; }

}  // namespace pbml
