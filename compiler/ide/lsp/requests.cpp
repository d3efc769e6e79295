#include "compiler/ide/lsp/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ide/format/format.hpp"
#include "compiler/ide/queries/completion.hpp"
#include "compiler/ide/queries/hover.hpp"
#include "compiler/ide/queries/navigation.hpp"
#include "compiler/ide/queries/outline.hpp"
#include "compiler/ide/queries/rename.hpp"

namespace pbml::lsp {
namespace {

struct Request {
  const Session& session;
  const Json& params;
  const ide::Analysis& analysis;
  ide::Cursor document;

  ide::Cursor at(const Json& position) const {
    return {document.analysis, document.file, offsetIn(analysis.source(document.file), position)};
  }
  ide::Cursor cursor() const { return at(params.at("position")); }
  void writeRange(JsonWriter& json, Span span) const { lsp::writeRange(json, analysis, span); }
  void writeLocation(JsonWriter& json, Span span) const { session.writeLocation(json, analysis, span); }

  void writeTextEdit(JsonWriter& json, Span span, const std::string& text) const {
    json.object([&] {
      writeRange(json.key("range"), span);
      json.member("newText", text);
    });
  }

  void writeWorkspaceEdit(JsonWriter& json, const std::vector<Span>& spans, const std::string& text) const {
    std::map<std::string, std::vector<Span>> byUri;
    for (const Span span : spans) {
      if (const auto name = analysis.documentOf(span.file)) byUri[session.uriOf(*name)].push_back(span);
    }
    json.object([&] {
      json.key("changes").object([&] {
        for (const auto& [uri, places] : byUri)
          json.key(uri).list(places, [&](Span span) { writeTextEdit(json, span, text); });
      });
    });
  }
};

/// The protocol's `SymbolKind` and `CompletionItemKind`.
struct KindNumbers {
  int symbol;
  int completion;
};

KindNumbers numbersOf(sema::SymbolKind kind) {
  using sema::SymbolKind;
  switch (kind) {
    case SymbolKind::Class: return {5, 7};
    case SymbolKind::Behavior: return {11, 8};
    case SymbolKind::Struct: return {23, 22};
    case SymbolKind::Enum: return {10, 13};
    case SymbolKind::Enumerator: return {22, 20};
    case SymbolKind::StructField:
    case SymbolKind::Attribute: return {8, 5};
    case SymbolKind::Event:
    case SymbolKind::Step: return {24, 23};
    case SymbolKind::Constant: return {14, 21};
    case SymbolKind::Library: return {2, 9};
    case SymbolKind::Function:
    case SymbolKind::Native:
    case SymbolKind::Intrinsic: return {12, 3};
    case SymbolKind::Method: return {6, 2};
    case SymbolKind::State: return {7, 10};
    default: return {13, 6};
  }
}

void hover(const Request& request, JsonWriter& json) {
  const std::optional<ide::Hover> found = ide::hoverAt(request.cursor());
  if (!found) return json.null();
  const ide::Hover& shown = *found;
  const bool markdown = request.session.client.markdown;
  std::string text = markdown ? fmt::format("```pbml\n{}\n```", shown.signature) : shown.signature;
  if (!shown.text.empty()) text += "\n\n" + shown.text;
  json.object([&] {
    json.key("contents").object([&] {
      json.member("kind", markdown ? "markdown" : "plaintext");
      json.member("value", text);
    });
    request.writeRange(json.key("range"), shown.span);
  });
}

void completion(const Request& request, JsonWriter& json) {
  constexpr int kKeyword = 14;
  const ide::Completion found = ide::completeAt(request.cursor());
  size_t rank = 0;
  json.object([&] {
    json.member("isIncomplete", false);
    json.key("items").list(found.suggestions, [&](const ide::Suggestion& suggestion) {
      json.object([&] {
        json.member("label", suggestion.name);
        json.member("kind", suggestion.kind ? numbersOf(*suggestion.kind).completion : kKeyword);
        json.member("sortText", fmt::format("{:06}", rank++));
        request.writeTextEdit(json.key("textEdit"), found.typed, suggestion.name);
        if (!suggestion.signature.empty()) json.member("detail", suggestion.signature);
        if (!suggestion.doc.empty()) json.member("documentation", suggestion.doc);
      });
    });
  });
}

void definition(const Request& request, JsonWriter& json) {
  json.list(ide::findDefinitions(request.cursor()), [&](Span span) { request.writeLocation(json, span); });
}

void references(const Request& request, JsonWriter& json) {
  const bool withDeclarations = request.params.value("/context/includeDeclaration"_json_pointer, true);
  json.list(ide::findReferences(request.cursor()), [&](const sema::Reference& found) {
    if (withDeclarations || !found.isDeclaration) request.writeLocation(json, found.span);
  });
}

void highlights(const Request& request, JsonWriter& json) {
  json.list(ide::findReferences(request.cursor()), [&](const sema::Reference& found) {
    if (found.span.file == request.document.file)
      json.object([&] { request.writeRange(json.key("range"), found.span); });
  });
}

void prepareRename(const Request& request, JsonWriter& json) {
  const ide::Cursor cursor = request.cursor();
  if (!ide::referenceAt(cursor)) return json.null();
  for (const Span span : ide::placesToRename(cursor)) {
    if (cursor.touches(span)) return request.writeRange(json, span);
  }
  json.null();
}

void renameSymbol(const Request& request, JsonWriter& json) {
  const auto& newName = request.params.at("newName").get_ref<const std::string&>();
  request.writeWorkspaceEdit(json, ide::planRename(request.cursor(), newName), newName);
}

/// A client that cannot nest symbols gets one list, in which each names its container.
void writeSymbols(const Request& request, const std::vector<ide::OutlineItem>& items, const std::string& container,
                  JsonWriter& json) {
  const bool nests = request.session.client.nestedSymbols;
  for (const ide::OutlineItem& item : items) {
    const bool isFunction = item.kind == sema::SymbolKind::Method && container.empty();
    const auto writeChildren = [&] { writeSymbols(request, item.children, item.name, json); };
    json.object([&] {
      json.member("name", item.name);
      json.member("kind", numbersOf(isFunction ? sema::SymbolKind::Function : item.kind).symbol);
      if (nests) {
        json.member("detail", item.detail);
        request.writeRange(json.key("range"), item.span);
        request.writeRange(json.key("selectionRange"), item.nameSpan);
        json.key("children").list(writeChildren);
      } else {
        request.writeLocation(json.key("location"), item.span);
        json.member("containerName", container);
      }
    });
    if (!nests) writeChildren();
  }
}

void documentSymbols(const Request& request, JsonWriter& json) {
  json.list([&] { writeSymbols(request, ide::outlineOf(request.analysis, request.document.file), {}, json); });
}

void formatting(const Request& request, JsonWriter& json) {
  json.list([&] {
    const ast::File* tree = request.analysis.tree(request.document.file);
    const std::optional<std::string> formatted = tree == nullptr ? std::nullopt : ide::format(*tree);
    if (formatted && *formatted != tree->source->text())
      request.writeTextEdit(json, {tree->id, 0, static_cast<uint32_t>(tree->source->text().size())}, *formatted);
  });
}

bool wantsQuickFixes(const Json& params) {
  const Json::json_pointer only("/context/only");
  return !params.contains(only) || !params.at(only).is_array() ||
         std::ranges::any_of(params.at(only), [](const Json& kind) {
           return kind.is_string() && kind.get<std::string>() == "quickfix";
         });
}

/// Gives the fixes for all of the range's lines, since the cursor is seldom right on the fault.
void codeActions(const Request& request, JsonWriter& json) {
  if (!wantsQuickFixes(request.params)) return json.list([] {});
  const auto lineOf = [&](uint32_t offset) {
    return request.analysis.source(request.document.file).position(offset).line;
  };
  const uint32_t first = lineOf(request.at(request.params.at("range").at("start")).offset);
  const uint32_t last = lineOf(request.at(request.params.at("range").at("end")).offset);
  json.list(request.analysis.compilation.diagnostics, [&](const Diagnostic& found) {
    if (found.span.file != request.document.file || !found.fix || !found.fix->replacement) return;
    if (lineOf(found.span.end) < first || lineOf(found.span.begin) > last) return;
    const Fix& fix = *found.fix;
    const std::string& replacement = *found.fix->replacement;
    json.object([&] {
      json.member("title", fix.advice);
      json.member("kind", "quickfix");
      json.member("isPreferred", true);
      json.key("diagnostics").list([&] { request.session.writeDiagnostic(json, request.analysis, found); });
      request.writeWorkspaceEdit(json.key("edit"), {fix.span}, replacement);
    });
  });
}

struct Method {
  std::string_view name;
  void (*handle)(const Request&, JsonWriter&);
};

constexpr auto kDocumentMethods = std::to_array<Method>({
    {"textDocument/hover", hover},
    {"textDocument/completion", completion},
    {"textDocument/definition", definition},
    {"textDocument/references", references},
    {"textDocument/documentHighlight", highlights},
    {"textDocument/prepareRename", prepareRename},
    {"textDocument/rename", renameSymbol},
    {"textDocument/documentSymbol", documentSymbols},
    {"textDocument/formatting", formatting},
    {"textDocument/codeAction", codeActions},
});

}  // namespace

void writeCapabilities(JsonWriter& json, const ClientAbilities& client) {
  constexpr int kIncremental = 2;
  json.object([&] {
    json.member("positionEncoding", "utf-16");
    json.key("textDocumentSync").object([&] {
      json.member("openClose", true);
      json.member("change", kIncremental);
      json.member("save", true);
    });
    json.key("completionProvider").object([&] { json.member("triggerCharacters", std::array{".", ":"}); });
    for (const char* provider :
         {"hoverProvider", "definitionProvider", "referencesProvider", "documentHighlightProvider",
          "documentSymbolProvider", "documentFormattingProvider", "codeActionProvider"})
      json.member(provider, true);
    if (client.preparesRename) {
      json.key("renameProvider").object([&] { json.member("prepareProvider", true); });
    } else {
      json.member("renameProvider", true);
    }
  });
}

bool isDocumentRequest(std::string_view method) {
  return std::ranges::find(kDocumentMethods, method, &Method::name) != kDocumentMethods.end();
}

void answer(Session& session, std::string_view method, const Json& params, JsonWriter& json) {
  const std::string document = documentOf(params);
  const std::shared_ptr<const ide::Analysis> analysis = session.workspace.analysisOf(document);
  const std::optional<FileId> file = analysis->fileOf(document);
  if (!file) return json.null();
  std::ranges::find(kDocumentMethods, method, &Method::name)
      ->handle({session, params, *analysis, {analysis, *file}}, json);
}

}  // namespace pbml::lsp
