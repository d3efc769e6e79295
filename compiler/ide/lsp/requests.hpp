#pragma once

#include <string_view>

#include "compiler/ide/lsp/session.hpp"

namespace pbml::lsp {

/// Writes the `capabilities` of the answer to `initialize`.
void writeCapabilities(JsonWriter& json, const ClientAbilities& client);

/// Whether `answer` knows the method.
bool isDocumentRequest(std::string_view method);

/// Writes the result of a request about a document. Throws `Json::exception` for bad parameters, and
/// `ide::RenameRefused`.
void answer(Session& session, std::string_view method, const Json& params, JsonWriter& json);

}  // namespace pbml::lsp
