// `fuzz_targets --target=NAME FILE...` runs a target on those inputs. The `fuzz` preset puts libFuzzer in charge.

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/io/file.hpp"
#include "tests/fuzz/targets.hpp"
#include "vm/value/memory.hpp"

namespace pbml::fuzz {
namespace {

using Target = void (*)(std::string_view);

constexpr size_t kMemoryLimit = size_t{64} << 20U;
constexpr std::array<std::pair<std::string_view, Target>, 11> kTargets{{{"source", fuzzSource},
                                                                        {"phases", fuzzPhases},
                                                                        {"table", fuzzTable},
                                                                        {"orders", fuzzOrders},
                                                                        {"snapshot", fuzzSnapshot},
                                                                        {"dump", fuzzDump},
                                                                        {"picture", fuzzPicture},
                                                                        {"mail", fuzzMail},
                                                                        {"engine", fuzzEngine},
                                                                        {"dap", fuzzDebugAdapter},
                                                                        {"lsp", fuzzLanguageServer}}};

Target chosenTarget = nullptr;

void chooseTarget(std::span<char*> arguments) {
  vm::memory::setLimit(kMemoryLimit);
  for (const auto& [name, target] : kTargets) {
    if (arguments.size() > 1 && arguments[1] == fmt::format("--target={}", name)) chosenTarget = target;
  }
  expect(chosenTarget != nullptr, "the first argument is --target=NAME, for a folder in tests/fuzz/inputs");
}

}  // namespace

bool deservesSlowChecks([[maybe_unused]] std::string_view bytes) {
#ifdef PBML_LIBFUZZER
  constexpr size_t kOneIn = 16;
  return std::hash<std::string_view>()(bytes) % kOneIn == 0;
#else
  return true;
#endif
}

void expect(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "This does not hold: {}\n", promise);
  std::abort();
}

}  // namespace pbml::fuzz

#ifdef PBML_LIBFUZZER

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  pbml::fuzz::chooseTarget({*arguments, static_cast<size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pbml::fuzz::chosenTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}

#else

int main(int count, char** words) {
  const std::span arguments(words, static_cast<size_t>(count));
  pbml::fuzz::chooseTarget(arguments);
  pbml::fuzz::expect(count > 2, "there is an input");
  for (const char* path : arguments.subspan(2)) {
    fmt::print(stderr, "{}\n", path);
    pbml::fuzz::chosenTarget(pbml::readFile(path, pbml::fuzz::kMemoryLimit));
  }
}

#endif
