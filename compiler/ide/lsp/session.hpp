#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "compiler/ide/workspace/workspace.hpp"
#include "core/json/writer.hpp"

namespace pbml::lsp {

/// What the client sends is read into this.
using Json = nlohmann::json;

/// The protocol's numbers for why a request failed.
enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestFailed = -32803,
};

/// What the client said it can do.
struct ClientAbilities {
  bool markdown = false;
  bool nestedSymbols = false;
  bool preparesRename = false;
  bool watchesFiles = false;
};

struct OpenDocument {
  /// As the client spells it.
  std::string uri;
  int64_t version = 0;
};

/// What requests and notifications work on.
struct Session {
  ClientAbilities client;
  ide::Workspace workspace;
  std::map<std::string, OpenDocument> open;

  std::string uriOf(const std::string& document) const;
  /// Writes null if the span is in no document.
  void writeLocation(JsonWriter& json, const ide::Analysis& analysis, Span span) const;
  void writeDiagnostic(JsonWriter& json, const ide::Analysis& analysis, const Diagnostic& found) const;

  /// Applies the `contentChanges` of a `didChange` to an open document.
  void change(const std::string& document, const Json& changes);
};

/// Of a message's `textDocument`.
std::string documentOf(const Json& params);
uint32_t offsetIn(const SourceFile& source, const Json& position);
void writeRange(JsonWriter& json, const ide::Analysis& analysis, Span span);

}  // namespace pbml::lsp
