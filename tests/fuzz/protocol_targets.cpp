#include <sstream>

#include <nlohmann/json.hpp>

#include "compiler/driver/compile.hpp"
#include "core/text/unicode.hpp"
#include "host/frontends/dap/adapter.hpp"
#include "host/frontends/engine/engine.hpp"
#include "tests/fuzz/games.hpp"
#include "tests/fuzz/targets.hpp"

namespace pbml::fuzz {

void fuzzEngine(std::string_view bytes) {
  static const std::shared_ptr<const Program> program = [] {
    WorldFiles files = sampleFiles();
    return compile(files).program;
  }();
  engine::Engine engine(program, {}, {.limits = kLowLimits});
  std::istringstream lines{std::string(bytes)};
  for (std::string line; std::getline(lines, line);) {
    // A search takes as long as it is asked to.
    if (foldCase(line).find("search") != std::string::npos) continue;
    const std::string answer = engine.answer(line);
    expect(answer.find('\n') + 1 == answer.size() && nlohmann::json::parse(answer).at("ok").is_boolean(),
           "each request gets one line of JSON");
  }
}

void fuzzDebugAdapter(std::string_view bytes) {
  size_t responses = 0;
  const auto count = [&](const std::string& body) {
    responses += nlohmann::json::parse(body).at("type") == "response" ? 1 : 0;
  };
  dap::Adapter adapter({count, [] { return false; }, {}, {}, {.limits = kLowLimits}});
  // The input may not choose what is read from the disk.
  adapter.receive(R"({"seq": 1, "command": "launch", "arguments": {"program": ")" PBML_FUZZ_WORLD
                  R"(", "players": ["ann"], "bots": ["bob"], "stopOnEntry": true}})");
  size_t requests = 1;
  std::istringstream lines{std::string(bytes)};
  for (std::string line; !adapter.isDisconnected() && std::getline(lines, line); ++requests) {
    adapter.receive(line);
    while (adapter.isRunning()) adapter.run();
  }
  expect(responses >= 1 && responses <= requests, "no request is answered twice");
}

}  // namespace pbml::fuzz
