#include "compiler/ide/lsp/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <nlohmann/json.hpp>
#include <utility>

#include <fmt/format.h>
#include "compiler/ide/lsp/requests.hpp"
#include "compiler/ide/queries/rename.hpp"
#include "core/version.hpp"

namespace pbml::lsp {
namespace {

/// For one file: an editor cannot usefully show more.
constexpr size_t kMostDiagnostics = 1000;

/// Null if it is absent. Never a copy, which would recurse as deep as the client's JSON goes.
const Json& partOf(const Json& whole, const char* pointer) {
  static const Json kAbsent;
  const Json::json_pointer path(pointer);
  return whole.is_object() && whole.contains(path) ? whole.at(path) : kAbsent;
}

/// An editor may send half of a UTF-16 pair between two keystrokes. JSON allows that and the parser does not, so it
/// becomes U+FFFD, which takes as many positions.
std::string withoutLoneSurrogates(std::string_view body) {
  constexpr size_t kEscapeLength = 6;
  std::string json(body);
  const auto halfAt = [&](size_t place, std::string_view thirdDigits) {
    return place + kEscapeLength <= json.size() && json.compare(place, 2, "\\u") == 0 &&
           (json[place + 2] == 'd' || json[place + 2] == 'D') &&
           thirdDigits.find(json[place + 3]) != std::string_view::npos;
  };
  for (size_t place = json.find('\\'); place != std::string::npos; place = json.find('\\', place + 2)) {
    if (halfAt(place, "89abAB") && halfAt(place + kEscapeLength, "cdefCDEF")) {
      place += kEscapeLength;
    } else if (halfAt(place, "89abcdefABCDEF")) {
      json.replace(place, kEscapeLength, "\\ufffd");
    }
  }
  return json;
}

bool isTrue(const Json& value) { return value.is_boolean() && value.get<bool>(); }

}  // namespace

void Server::receive(std::string_view body) {
  const Json message = Json::parse(withoutLoneSurrogates(body), nullptr, false);
  if (message.is_discarded())
    return fail(nullptr, ErrorCode::ParseError, "the message is not JSON, or has no usable Content-Length");
  const Json& id = partOf(message, "/id");
  const Json& method = partOf(message, "/method");
  const bool hasId = id.is_number() || id.is_string();
  if (method.is_null() && (message.contains("result") || message.contains("error"))) return;
  if (!method.is_string() || (!hasId && !id.is_null())) {
    return fail(hasId ? id : Json(), ErrorCode::InvalidRequest,
                "a message needs a `method`, and a number or string as any `id`");
  }
  const auto& name = method.get_ref<const std::string&>();
  const auto report = [&](ErrorCode code, const std::exception& error) {
    hasId ? fail(id, code, error.what()) : log(fmt::format("{}: {}", name, error.what()));
  };
  try {
    hasId ? request(id, name, partOf(message, "/params")) : notification(name, partOf(message, "/params"));
  } catch (const Json::exception& error) {
    report(ErrorCode::InvalidParams, error);
  } catch (const ide::RenameRefused& error) {
    report(ErrorCode::RequestFailed, error);
  } catch (const std::exception& error) {
    report(ErrorCode::InternalError, error);
  }
}

void Server::request(const Json& id, const std::string& method, const Json& params) {
  const auto succeed = [&](const auto& writeResult) {
    send([&](JsonWriter& json) {
      json.key("id").verbatim(id.dump());
      writeResult(json.key("result"));
    });
  };
  if (stage_ == Stage::New) {
    if (method != "initialize") return fail(id, ErrorCode::ServerNotInitialized, "`initialize` must come first");
    return succeed([&](JsonWriter& json) { initialize(params, json); });
  }
  if (stage_ == Stage::ShutDown) return fail(id, ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`");
  if (method == "initialize") return fail(id, ErrorCode::InvalidRequest, "`initialize` may be sent only once");
  idle();
  if (method == "shutdown") {
    stage_ = Stage::ShutDown;
    return succeed([](JsonWriter& json) { json.null(); });
  }
  if (!isDocumentRequest(method)) return fail(id, ErrorCode::MethodNotFound, fmt::format("there is no `{}`", method));
  succeed([&](JsonWriter& json) { answer(session_, method, params, json); });
}

void Server::initialize(const Json& params, JsonWriter& json) {
  const Json& document = partOf(params, "/capabilities/textDocument");
  session_.client = {
      .markdown = std::ranges::any_of(
          partOf(document, "/hover/contentFormat"),
          [](const Json& format) { return format.is_string() && format.get<std::string>() == "markdown"; }),
      .nestedSymbols = isTrue(partOf(document, "/documentSymbol/hierarchicalDocumentSymbolSupport")),
      .preparesRename = isTrue(partOf(document, "/rename/prepareSupport")),
      .watchesFiles = isTrue(partOf(params, "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration"))};
  stage_ = Stage::Running;
  json.object([&] {
    writeCapabilities(json.key("capabilities"), session_.client);
    json.key("serverInfo").object([&] {
      json.member("name", "pbmlc");
      json.member("version", kVersion);
    });
  });
}

void Server::notification(const std::string& method, const Json& params) {
  if (method == "exit") exitedInOrder_ = stage_ == Stage::ShutDown;
  if (stage_ != Stage::Running) return;
  if (method == "initialized") {
    if (session_.client.watchesFiles) watchFiles();
  } else if (method == "textDocument/didSave" || method.starts_with("workspace/did")) {
    session_.workspace.invalidate();
    changed_ = true;
  } else if (method.starts_with("textDocument/did")) {
    documentNotification(method, params);
  }
}

void Server::documentNotification(const std::string& method, const Json& params) {
  const std::string document = documentOf(params);
  const Json& item = params.at("textDocument");
  const int64_t version = partOf(item, "/version").is_number_integer() ? item.at("version").get<int64_t>() : 0;
  if (method == "textDocument/didOpen") {
    session_.workspace.setText(document, item.at("text").get<std::string>());
    session_.open[document] = {item.at("uri").get<std::string>(), version};
  } else if (method == "textDocument/didChange" && session_.open.contains(document)) {
    session_.change(document, params.at("contentChanges"));
    session_.open[document].version = version;
  } else if (method == "textDocument/didClose") {
    session_.workspace.close(document);
    session_.open.erase(document);
  } else {
    return;
  }
  edited_.insert(document);
  changed_ = true;
}

void Server::watchFiles() {
  send([](JsonWriter& json) {
    json.member("id", "watch");
    json.member("method", "client/registerCapability");
    json.key("params").verbatim(
        R"({"registrations":[{"id":"files","method":"workspace/didChangeWatchedFiles","registerOptions":)"
        R"({"watchers":[{"globPattern":"**/*.{[pP][bB][mM][lL],phases,[cCtT][sS][vV]}"}]}}]})");
  });
}

void Server::idle() {
  if (!std::exchange(changed_, false) || stage_ != Stage::Running) return;
  try {
    publishDiagnostics();
  } catch (const std::exception& error) {
    log(fmt::format("checking failed: {}", error.what()));
  }
}

void Server::publishDiagnostics() {
  std::map<std::string, std::vector<std::string>> lists;
  for (const std::string& document : edited_) lists.try_emplace(document);
  for (const auto& entry : shown_) lists.try_emplace(entry.first);
  for (const auto& analysis : session_.workspace.openWorlds()) {
    for (const Diagnostic& found : analysis->compilation.diagnostics) {
      const std::optional<std::string> document = analysis->documentOf(found.span.file);
      if (!document || lists[*document].size() == kMostDiagnostics) continue;
      JsonWriter json(lists[*document].emplace_back());
      session_.writeDiagnostic(json, *analysis, found);
    }
  }
  for (const auto& [document, list] : lists) publish(document, list);
  edited_.clear();
}

void Server::publish(const std::string& document, const std::vector<std::string>& diagnostics) {
  const bool isSame = !diagnostics.empty() && std::exchange(shown_[document], diagnostics) == diagnostics;
  if (diagnostics.empty()) shown_.erase(document);
  if (isSame && !edited_.contains(document)) return;
  notify("textDocument/publishDiagnostics", [&](JsonWriter& json) {
    json.member("uri", session_.uriOf(document));
    json.key("diagnostics").list(diagnostics, [&](const std::string& diagnostic) { json.verbatim(diagnostic); });
    if (const auto open = session_.open.find(document); open != session_.open.end())
      json.member("version", open->second.version);
  });
}

void Server::send(const std::function<void(JsonWriter&)>& writeMembers) {
  std::string text;
  JsonWriter json(text);
  json.object([&] {
    json.member("jsonrpc", "2.0");
    writeMembers(json);
  });
  send_(text);
}

void Server::notify(std::string_view method, const std::function<void(JsonWriter&)>& writeParams) {
  send([&](JsonWriter& json) {
    json.member("method", method);
    json.key("params").object([&] { writeParams(json); });
  });
}

void Server::fail(const Json& id, ErrorCode code, std::string_view message) {
  send([&](JsonWriter& json) {
    json.key("id").verbatim(id.dump());
    json.key("error").object([&] {
      json.member("code", static_cast<int32_t>(code));
      json.member("message", message);
    });
  });
}

void Server::log(std::string_view message) {
  notify("window/logMessage", [&](JsonWriter& json) {
    json.member("type", 1);
    json.member("message", message);
  });
}

}  // namespace pbml::lsp
