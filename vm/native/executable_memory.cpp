#include "vm/native/executable_memory.hpp"

#include <sys/mman.h>

namespace pbml::vm {

std::optional<ExecutableMemory> ExecutableMemory::make(size_t size, const std::function<bool(void* start)>& fill) {
  void* const start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return std::nullopt;
  ExecutableMemory memory(start, size);
  if (!fill(start) || ::mprotect(start, size, PROT_READ | PROT_EXEC) != 0) return std::nullopt;
  return memory;
}

ExecutableMemory::~ExecutableMemory() {
  if (start_ != nullptr) ::munmap(start_, size_);
}

}  // namespace pbml::vm
