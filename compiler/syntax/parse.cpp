#include "compiler/syntax/parse.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/syntax/brace_repair.hpp"
#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/tree_builder.hpp"

namespace pbml {
namespace {

/// Adds the errors about braces, but for those that merely follow from another error.
void addBraceErrors(ast::File& file, const syntax::Lexed& lexed, std::vector<Diagnostic> errors) {
  constexpr size_t kMostBraceErrors = 10;
  const auto hidesBrace = [](const syntax::Token& token) {
    return token.kind == syntax::TokenKind::Invalid && token.text.find_first_of("{}") != std::string_view::npos;
  };
  if (errors.empty() || (!file.diagnostics.empty() && std::ranges::any_of(lexed.tokens, hidesBrace))) return;
  const auto lineOf = [&](const Diagnostic& error) { return file.source->position(error.span.begin).line; };
  std::set<uint32_t> faultyLines;
  for (const Diagnostic& error : file.diagnostics) faultyLines.insert(lineOf(error));
  errors.resize(std::min(errors.size(), kMostBraceErrors));
  for (Diagnostic& error : errors) {
    if (faultyLines.insert(lineOf(error)).second) file.diagnostics.push_back(std::move(error));
  }
}

void reportUnclosedComment(ast::File& file, const syntax::Token& comment) {
  file.incomplete = true;
  file.diagnostics.push_back({Code::Syntax,
                              {file.id, comment.begin, comment.begin + 2},
                              "this comment is never closed, so it takes the rest of the file",
                              {},
                              Fix{"end it with `*/`"}});
}

void readDeclarations(ast::File& file, const syntax::Lexed& lexed) {
  syntax::Parser parser(file.id, lexed.tokens, file.diagnostics);
  syntax::TreeBuilder builder(file, lexed);
  try {
    while (auto* context = parser.nextDeclaration()) {
      if (const ast::Decl* declaration = builder.declaration(*context, syntax::Place::File)) {
        file.declarations.push_back(declaration);
      }
    }
  } catch (syntax::GiveUp& stop) {
    file.diagnostics.push_back(std::move(stop.reason));
    file.incomplete = true;
  }
}

}  // namespace

std::shared_ptr<const ast::File> parseFile(FileId id, std::shared_ptr<const SourceFile> source) {
  auto file = std::make_shared<ast::File>();
  file->id = id;
  file->source = std::move(source);
  syntax::Lexed lexed = syntax::tokenize(file->source->text());
  if (lexed.tooDeep) {
    file->diagnostics.push_back(syntax::nestedTooDeep({id, lexed.tooDeep->begin, lexed.tooDeep->end()}, "brackets"));
    file->incomplete = true;
    return file;
  }
  std::vector<Diagnostic> braceErrors = syntax::repairBraces(id, lexed.tokens);
  readDeclarations(*file, lexed);
  if (const syntax::Token* comment = lexed.unclosedComment()) {
    reportUnclosedComment(*file, *comment);
  } else if (!file->incomplete) {
    addBraceErrors(*file, lexed, std::move(braceErrors));
  }
  std::ranges::stable_sort(file->diagnostics, {}, [](const Diagnostic& error) { return error.span.begin; });
  return file;
}

}  // namespace pbml
