#include "compiler/ide/lsp/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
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
  Json range(Span span) const { return rangeOf(analysis, span); }
  Json textEdit(Span span, const std::string& text) const { return {{"range", range(span)}, {"newText", text}}; }

  Json workspaceEdit(const std::vector<Span>& spans, const std::string& text) const {
    Json changes = Json::object();
    for (const Span span : spans) {
      if (const auto name = analysis.documentOf(span.file))
        changes[session.uriOf(*name)].push_back(textEdit(span, text));
    }
    return {{"changes", std::move(changes)}};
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

Json hover(const Request& request) {
  const std::optional<ide::Hover> found = ide::hoverAt(request.cursor());
  if (!found) return nullptr;
  const bool markdown = request.session.client.markdown;
  std::string text = markdown ? fmt::format("```pbml\n{}\n```", found->signature) : found->signature;
  if (!found->text.empty()) text += "\n\n" + found->text;
  return {{"contents", {{"kind", markdown ? "markdown" : "plaintext"}, {"value", text}}},
          {"range", request.range(found->span)}};
}

Json completion(const Request& request) {
  constexpr int kKeyword = 14;
  const ide::Completion found = ide::completeAt(request.cursor());
  const Json typed = request.range(found.typed);
  Json items = Json::array();
  for (const ide::Suggestion& suggestion : found.suggestions) {
    Json item{{"label", suggestion.name},
              {"kind", suggestion.kind ? numbersOf(*suggestion.kind).completion : kKeyword},
              {"sortText", fmt::format("{:06}", items.size())},
              {"textEdit", {{"range", typed}, {"newText", suggestion.name}}}};
    if (!suggestion.signature.empty()) item["detail"] = suggestion.signature;
    if (!suggestion.doc.empty()) item["documentation"] = suggestion.doc;
    items.push_back(std::move(item));
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

Json definition(const Request& request) {
  Json places = Json::array();
  for (const Span span : ide::findDefinitions(request.cursor()))
    places.push_back(request.session.location(request.analysis, span));
  return places;
}

Json references(const Request& request) {
  const bool withDeclarations = request.params.value("/context/includeDeclaration"_json_pointer, true);
  Json places = Json::array();
  for (const sema::Reference& found : ide::findReferences(request.cursor())) {
    if (withDeclarations || !found.isDeclaration)
      places.push_back(request.session.location(request.analysis, found.span));
  }
  return places;
}

Json highlights(const Request& request) {
  Json ranges = Json::array();
  for (const sema::Reference& found : ide::findReferences(request.cursor())) {
    if (found.span.file == request.document.file) ranges.push_back({{"range", request.range(found.span)}});
  }
  return ranges;
}

Json prepareRename(const Request& request) {
  const ide::Cursor cursor = request.cursor();
  if (!ide::referenceAt(cursor)) return nullptr;
  for (const Span span : ide::placesToRename(cursor)) {
    if (cursor.touches(span)) return request.range(span);
  }
  return nullptr;
}

Json renameSymbol(const Request& request) {
  const auto& newName = request.params.at("newName").get_ref<const std::string&>();
  return request.workspaceEdit(ide::planRename(request.cursor(), newName), newName);
}

/// A client that cannot nest symbols gets one list, in which each names its container.
void addSymbols(const Request& request, const std::vector<ide::OutlineItem>& items, const std::string& container,
                Json& list) {
  for (const ide::OutlineItem& item : items) {
    const bool isFunction = item.kind == sema::SymbolKind::Method && container.empty();
    Json symbol{{"name", item.name}, {"kind", numbersOf(isFunction ? sema::SymbolKind::Function : item.kind).symbol}};
    if (request.session.client.nestedSymbols) {
      symbol.update({{"detail", item.detail},
                     {"range", request.range(item.span)},
                     {"selectionRange", request.range(item.nameSpan)}});
      addSymbols(request, item.children, item.name, symbol["children"] = Json::array());
      list.push_back(std::move(symbol));
    } else {
      symbol.update(
          {{"location", request.session.location(request.analysis, item.span)}, {"containerName", container}});
      list.push_back(std::move(symbol));
      addSymbols(request, item.children, item.name, list);
    }
  }
}

Json documentSymbols(const Request& request) {
  Json list = Json::array();
  addSymbols(request, ide::outlineOf(request.analysis, request.document.file), {}, list);
  return list;
}

Json formatting(const Request& request) {
  const ast::File* tree = request.analysis.tree(request.document.file);
  const std::optional<std::string> formatted = tree == nullptr ? std::nullopt : ide::format(*tree);
  if (!formatted || *formatted == tree->source->text()) return Json::array();
  return Json::array({request.textEdit({tree->id, 0, static_cast<uint32_t>(tree->source->text().size())}, *formatted)});
}

/// The fixes for all of the range's lines, since the cursor is seldom right on the fault.
Json codeActions(const Request& request) {
  Json actions = Json::array();
  const Json::json_pointer only("/context/only");
  if (request.params.contains(only) && request.params.at(only).is_array() &&
      std::ranges::none_of(request.params.at(only), [](const Json& kind) {
        return kind.is_string() && kind.get<std::string>() == "quickfix";
      })) {
    return actions;
  }
  const auto lineOf = [&](uint32_t offset) {
    return request.analysis.source(request.document.file).position(offset).line;
  };
  const uint32_t first = lineOf(request.at(request.params.at("range").at("start")).offset);
  const uint32_t last = lineOf(request.at(request.params.at("range").at("end")).offset);
  for (const Diagnostic& found : request.analysis.compilation.diagnostics) {
    if (found.span.file != request.document.file || !found.fix || !found.fix->replacement) continue;
    if (lineOf(found.span.end) < first || lineOf(found.span.begin) > last) continue;
    actions.push_back({{"title", found.fix->advice},
                       {"kind", "quickfix"},
                       {"isPreferred", true},
                       {"diagnostics", Json::array({request.session.diagnostic(request.analysis, found)})},
                       {"edit", request.workspaceEdit({found.fix->span}, *found.fix->replacement)}});
  }
  return actions;
}

struct Method {
  std::string_view name;
  Json (*handle)(const Request&);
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

Json serverCapabilities(const ClientAbilities& client) {
  constexpr int kIncremental = 2;
  return {{"positionEncoding", "utf-16"},
          {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
          {"hoverProvider", true},
          {"completionProvider", {{"triggerCharacters", Json::array({".", ":"})}}},
          {"definitionProvider", true},
          {"referencesProvider", true},
          {"documentHighlightProvider", true},
          {"renameProvider", client.preparesRename ? Json{{"prepareProvider", true}} : Json(true)},
          {"documentSymbolProvider", true},
          {"documentFormattingProvider", true},
          {"codeActionProvider", true}};
}

bool isDocumentRequest(std::string_view method) {
  return std::ranges::find(kDocumentMethods, method, &Method::name) != kDocumentMethods.end();
}

Json answer(Session& session, std::string_view method, const Json& params) {
  const std::string document = documentOf(params);
  const std::shared_ptr<const ide::Analysis> analysis = session.workspace.analysisOf(document);
  const std::optional<FileId> file = analysis->fileOf(document);
  if (!file) return nullptr;
  return std::ranges::find(kDocumentMethods, method, &Method::name)
      ->handle({session, params, *analysis, {analysis, *file}});
}

}  // namespace pbml::lsp
