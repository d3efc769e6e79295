#include "core/library/hooks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/debug/assert.hpp"

namespace pbml {

std::string HookInfo::signature() const { return fmt::format("{} {}({})", result, name, parameters); }

const HookInfo& info(Hook hook) {
  PBML_ASSERT(hook != Hook::None, "Only a hook has a row in the table of hooks.");
  return kHooks.at(static_cast<size_t>(hook) - 1);
}

const HookInfo* findHookNamed(std::string_view className, std::string_view methodName) {
  const auto* const found = std::ranges::find_if(
      kHooks, [&](const HookInfo& hook) { return hook.name == methodName && hook.belongsTo(className); });
  return found == kHooks.end() ? nullptr : found;
}

}  // namespace pbml
