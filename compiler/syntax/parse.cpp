#include "compiler/syntax/parse.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/syntax/brace_repair.hpp"
#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/relocate.hpp"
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

/// Adds the declarations and errors of the text from `from` up to `to`.
void readText(ast::File& file, size_t from, size_t to) {
  syntax::Lexed lexed = syntax::tokenize(std::string_view(file.source->text()).substr(0, to), from);
  if (lexed.tooDeep) {
    file.diagnostics.push_back(
        syntax::nestedTooDeep({file.id, lexed.tooDeep->begin, lexed.tooDeep->end()}, "brackets"));
    file.incomplete = true;
    return;
  }
  std::vector<Diagnostic> braceErrors = syntax::repairBraces(file.id, lexed.tokens);
  file.unbalanced = !braceErrors.empty();
  readDeclarations(file, lexed);
  if (const syntax::Token* comment = lexed.unclosedComment()) {
    reportUnclosedComment(file, *comment);
  } else if (!file.incomplete) {
    addBraceErrors(file, lexed, std::move(braceErrors));
  }
  std::ranges::stable_sort(file.diagnostics, {}, [](const Diagnostic& error) { return error.span.begin; });
}

std::shared_ptr<ast::File> emptyTree(FileId id, std::shared_ptr<const SourceFile> source) {
  auto file = std::make_shared<ast::File>();
  file->id = id;
  file->source = std::move(source);
  return file;
}

/// The declarations from `first` up to `last` hold all that an edit changed, and all errors.
struct Disturbed {
  size_t first = 0;
  size_t last = 0;
};

Disturbed findDisturbed(const ast::File& previous, std::string_view text) {
  const std::string_view old = previous.source->text();
  const auto prefix = static_cast<size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
  const auto suffix = static_cast<size_t>(std::mismatch(old.rbegin(), old.rend() - static_cast<ptrdiff_t>(prefix),
                                                        text.rbegin(), text.rend() - static_cast<ptrdiff_t>(prefix))
                                              .first -
                                          old.rbegin());
  const ast::DeclList& list = previous.declarations;
  Disturbed found{0, list.size()};
  while (found.first < found.last && list[found.first]->span.end <= prefix && !list[found.first]->hadSyntaxError)
    ++found.first;
  while (found.last > found.first && list[found.last - 1]->span.begin >= old.size() - suffix &&
         !list[found.last - 1]->hadSyntaxError)
    --found.last;
  return found;
}

}  // namespace

std::shared_ptr<const ast::File> parseFile(FileId id, std::shared_ptr<const SourceFile> source) {
  const std::shared_ptr<ast::File> file = emptyTree(id, std::move(source));
  readText(*file, 0, file->source->text().size());
  return file;
}

std::shared_ptr<const ast::File> reparseFile(const ast::File& previous, std::shared_ptr<const SourceFile> source) {
  if (previous.incomplete || previous.unbalanced) return parseFile(previous.id, std::move(source));
  const std::shared_ptr<ast::File> file = emptyTree(previous.id, source);
  const ast::DeclList& old = previous.declarations;
  const int64_t shift = std::ssize(source->text()) - std::ssize(previous.source->text());
  const Disturbed disturbed = findDisturbed(previous, source->text());
  for (size_t i = 0; i < disturbed.first; ++i) file->declarations.push_back(syntax::relocate(*old[i], *file, 0));

  // The first undisturbed declaration is read too. If it comes out as before, nothing spills over into the rest.
  const ast::Decl* witness = disturbed.last < old.size() ? old[disturbed.last] : nullptr;
  readText(*file, disturbed.first == 0 ? 0 : old[disturbed.first - 1]->span.end,
           witness == nullptr ? source->text().size() : static_cast<size_t>(witness->span.end + shift));
  const ast::Decl* last = file->declarations.empty() ? nullptr : file->declarations.back();
  const bool spills = witness != nullptr &&
                      (last == nullptr || last->hadSyntaxError || last->span.begin != witness->span.begin + shift ||
                       last->span.end != witness->span.end + shift);
  if (spills || file->incomplete || file->unbalanced) return parseFile(previous.id, std::move(source));

  for (size_t i = disturbed.last + 1; i < old.size(); ++i)
    file->declarations.push_back(syntax::relocate(*old[i], *file, shift));
  return file;
}

}  // namespace pbml
