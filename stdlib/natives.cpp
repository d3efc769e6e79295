#include "stdlib/natives.hpp"

#include <array>

#include "stdlib/functions.hpp"

namespace pbml::stdlib {

std::span<const vm::NativeFunction> natives() {
  static constexpr std::array kFunctions = {
#define PBML_NATIVE(function, owner, name, parameters, result, conduct, summary) vm::NativeFunction{function},
#include "core/library/natives.def"
#undef PBML_NATIVE
  };
  return kFunctions;
}

}  // namespace pbml::stdlib
