#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/library/natives.hpp"

namespace pbml {

/// A method that a world may define for the game to call. The checker decides which methods are hooks, and marks them
/// in the `Program`; `Class::findHook` finds them there.
enum class Hook : uint8_t {
  None,
#define PBML_HOOK(id, ...) id,
#include "core/library/hooks.def"
#undef PBML_HOOK
};

/// What becomes of a method that has a hook's name, but another signature or conduct.
enum class HookMisfit : uint8_t { Error, Ordinary };

/// Whether a hook runs as a view.
enum class HookEyes : uint8_t { Never, IfMarked, Marked, Always };

/// One row of hooks.def, which explains the columns.
struct HookInfo {
  Hook hook;
  std::string_view owner;
  std::string_view result;
  std::string_view name;
  std::string_view parameters;
  Conduct conduct;
  HookEyes eyes;
  HookMisfit misfit;
  std::string_view ruleBookHeading;
  std::string_view summary;

  constexpr bool belongsTo(std::string_view className) const { return owner.empty() || owner == className; }
  /// As in `boolean visibleTo(Player)`.
  std::string signature() const;
};

inline constexpr std::array kHooks = {
#define PBML_HOOK(id, owner, result, name, parameters, conduct, eyes, misfit, heading, summary)     \
  HookInfo{Hook::id,           owner,   result, name, parameters, Conduct::conduct, HookEyes::eyes, \
           HookMisfit::misfit, heading, summary},
#include "core/library/hooks.def"
#undef PBML_HOOK
};

const HookInfo& info(Hook hook);
/// The hook that a method of this name would be in this class or behavior, or null.
const HookInfo* findHookNamed(std::string_view className, std::string_view methodName);

}  // namespace pbml
