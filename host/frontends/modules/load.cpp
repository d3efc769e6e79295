#include "host/frontends/modules/load.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "core/io/file.hpp"
#include "core/version.hpp"

namespace pbml::host {

const void* findInModule(std::string_view name, const char* symbol) {
  const std::filesystem::path prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const std::filesystem::path file = prefix / "lib" / "pbml" / (std::string(name) + ".so");
  if (!std::filesystem::exists(file)) {
    throw FileError("load", file, "it is missing; install PbML whole, with lib/ beside bin/", FileError::Kind::Missing);
  }
  void* const module = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const table = module == nullptr ? nullptr : ::dlsym(module, symbol);
  if (table == nullptr) throw FileError("load", file, ::dlerror());
  // Every table begins with its release.
  if (*static_cast<const std::string_view*>(table) != kVersion)
    throw FileError("load", file, "it is of another release");
  return table;
}

}  // namespace pbml::host
