#pragma once

#include <string_view>

namespace pbml::host {

/// The address of `symbol` in `lib/pbml/NAME.so`, where `lib` is beside the folder of the running program.
/// Throws `FileError` if that is missing or of another release.
const void* findInModule(std::string_view name, const char* symbol);

/// The table of functions that a module exports.
template <typename Module>
const Module& loadModule() {
  static const auto* const module = static_cast<const Module*>(findInModule(Module::kName, Module::kSymbol));
  return *module;
}

}  // namespace pbml::host
