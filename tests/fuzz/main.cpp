// `fuzz_targets --target=NAME FILE...` runs a target on those inputs, and `source` also on them with slips, as many as
// PBML_SLIPS says. The `fuzz` preset puts libFuzzer in charge.

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>

#include "core/io/file.hpp"
#include "tests/fuzz/slips.hpp"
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

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (pbml::fuzz::chosenTarget != pbml::fuzz::fuzzSource || seed % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  char* const text = reinterpret_cast<char*>(data);
  return pbml::fuzz::withSlip({text, size}, seed).copy(text, room);
}

#else

namespace pbml::fuzz {
namespace {

void fuzzWithSlips(const std::string& source) {
  const char* const asked = std::getenv("PBML_SLIPS");
  const uint64_t count = asked == nullptr ? 300 : std::stoull(asked);
  std::string text;
  for (uint32_t seed = 0; seed < count; ++seed) {
    text = withSlip(seed % 2 == 0 ? source : text, seed);
    fuzzSource(text);
  }
}

}  // namespace
}  // namespace pbml::fuzz

int main(int count, char** words) {
  const std::span arguments(words, static_cast<size_t>(count));
  pbml::fuzz::chooseTarget(arguments);
  pbml::fuzz::expect(count > 2, "there is an input");
  for (const char* path : arguments.subspan(2)) {
    fmt::print(stderr, "{}\n", path);
    const std::string bytes = pbml::readFile(path, pbml::fuzz::kMemoryLimit);
    pbml::fuzz::chosenTarget(bytes);
    if (pbml::fuzz::chosenTarget == pbml::fuzz::fuzzSource) pbml::fuzz::fuzzWithSlips(bytes);
  }
}

#endif
