#pragma once

#include <string_view>

#include "compiler/ide/lsp/session.hpp"

namespace pbml::lsp {

/// The `capabilities` of the answer to `initialize`.
Json serverCapabilities(const ClientAbilities& client);

/// Whether `answer` knows the method.
bool isDocumentRequest(std::string_view method);

/// The result of a request about a document. Throws `Json::exception` for bad parameters, and `ide::RenameRefused`.
Json answer(Session& session, std::string_view method, const Json& params);

}  // namespace pbml::lsp
