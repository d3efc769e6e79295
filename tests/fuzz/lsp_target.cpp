#include <nlohmann/json.hpp>
#include <sstream>

#include "compiler/ide/lsp/framing.hpp"
#include "compiler/ide/lsp/positions.hpp"
#include "compiler/ide/lsp/server.hpp"
#include "tests/fuzz/targets.hpp"

namespace pbml::fuzz {
namespace {

/// The server reads the world around each file, so one at the root moves to the sample world and others are left out.
std::optional<std::string> confined(const std::string& body) {
  nlohmann::json message = nlohmann::json::parse(body, nullptr, false);
  const nlohmann::json::json_pointer uri("/params/textDocument/uri");
  if (!message.is_object() || !message.contains(uri) || !message[uri].is_string()) return body;
  const std::string document = lsp::documentOfUri(message[uri].get<std::string>());
  if (!document.starts_with('/') && !document.ends_with('/')) return body;
  if (document.rfind('/') != 0 || document.find('%') != std::string::npos || document.starts_with("/.."))
    return std::nullopt;
  message[uri] = "file://" PBML_FUZZ_WORLD + document;
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void checkAnswer(const std::string& body) {
  const nlohmann::json answer = nlohmann::json::parse(body);
  const int code = answer.value(nlohmann::json::json_pointer("/error/code"), 0);
  expect(code != static_cast<int>(lsp::ErrorCode::InternalError), "no request meets an internal error: " + body);
  const std::string logged = answer.value(nlohmann::json::json_pointer("/params/message"), "");
  expect(!logged.starts_with("checking failed"), "checking never fails: " + logged);
}

}  // namespace

void fuzzLanguageServer(std::string_view bytes) {
  lsp::FrameReader reader;
  reader.feed(bytes);
  while (const std::optional<std::string> body = reader.next())
    expect(bytes.find(*body) != std::string_view::npos, "a message is a part of the stream");

  lsp::Server server(checkAnswer);
  std::istringstream lines{std::string(bytes)};
  for (std::string line; !server.exitedInOrder().has_value() && std::getline(lines, line);) {
    if (const std::optional<std::string> body = confined(line)) server.receive(*body);
  }
  server.idle();
}

}  // namespace pbml::fuzz
