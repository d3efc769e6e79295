#include "compiler/ide/queries/rename.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include "compiler/ide/queries/navigation.hpp"
#include "compiler/sema/model/model.hpp"
#include "compiler/syntax/token.hpp"
#include "core/library/hooks.hpp"

namespace pbml::ide {
namespace {

/// The phase or the sub-phase within a reference to a step, which may be a string.
Span partOfStep(const sema::Model& model, const sema::Reference& reference, bool isSub) {
  const std::string_view whole = model.symbols[reference.symbol].name;
  const std::string_view text = model.source(reference.span);
  const size_t dot = whole.find('.');
  const std::string_view part = isSub ? whole.substr(dot + 1) : whole.substr(0, dot);
  const size_t found = isSub ? text.rfind(part) : text.find(part);
  if (found == std::string_view::npos) throw RenameRefused(fmt::format("`{}` is spelt with escapes somewhere", whole));
  const auto begin = static_cast<uint32_t>(reference.span.begin + found);
  return {reference.span.file, begin, begin + static_cast<uint32_t>(part.size())};
}

/// A phase is renamed in all its steps.
std::vector<Span> placesOfStep(const Cursor& cursor, const sema::Reference& target) {
  const sema::Model& model = cursor.analysis->model();
  const Span phase = partOfStep(model, target, false);
  const bool isSub = cursor.offset > phase.end && model.symbols[target.symbol].name != model.source(phase);
  std::set<Span> places;
  for (const sema::Reference& reference : model.symbols.references()) {
    if (model.symbols[reference.symbol].kind != sema::SymbolKind::Step) continue;
    if (isSub ? reference.symbol == target.symbol
              : model.source(partOfStep(model, reference, false)) == model.source(phase)) {
      places.insert(partOfStep(model, reference, isSub));
    }
  }
  return {places.begin(), places.end()};
}

/// The game calls a hook by its name, so that cannot change.
bool isHook(const sema::Model& model, sema::SymbolId id) {
  const auto isSameHook = [&](const sema::MergedMethod& method) {
    return method.hook != Hook::None &&
           model.symbols.family(model.routines[method.routine].symbol) == model.symbols.family(id);
  };
  return std::ranges::any_of(
      model.objects, [&](const sema::ObjectInfo& object) { return std::ranges::any_of(object.methods, isSameHook); });
}

bool isBuiltIn(const sema::Model& model, sema::SymbolId id) {
  const sema::Symbol& first = model.symbols[model.symbols.family(id)];
  if (first.kind == sema::SymbolKind::Class && (first.name == "World" || first.name == "Player")) return true;
  if (first.kind == sema::SymbolKind::Method && isHook(model, id)) return true;
  return !model.isOwn(first.span);
}

/// Code that has an error is not fully understood, so a use of the name there would be left behind.
void requireEveryUseKnown(const Analysis& analysis, std::string_view name) {
  std::set<Span> known;
  for (const sema::Reference& reference : analysis.model().symbols.references()) {
    if (analysis.model().symbols[reference.symbol].name == name) known.insert(reference.span);
  }
  for (const auto& file : analysis.parsed.files) {
    if (file->diagnostics.empty()) continue;
    for (const syntax::Token& token : syntax::tokenize(file->source->text()).tokens) {
      const Span span{file->id, token.begin, token.end()};
      if (!token.is(name) || known.contains(span)) continue;
      throw RenameRefused(fmt::format("mend the syntax errors first: they hide what `{}` means at {}", name,
                                      analysis.compilation.sources.describe(span)));
    }
  }
}

FileBytes renamedTexts(const Analysis& analysis, const std::vector<Span>& places, const std::string& newName) {
  FileBytes texts;
  for (size_t i = 0; i < places.size(); ++i) {
    const SourceFile& source = analysis.source(places[i].file);
    const bool isFirst = i == 0 || places[i - 1].file != places[i].file;
    const bool isLast = i + 1 == places.size() || places[i + 1].file != places[i].file;
    const uint32_t from = isFirst ? 0 : places[i - 1].end;
    std::string& text = texts[source.path()];
    text.append(source.text(), from, places[i].begin - from).append(newName);
    if (isLast) text.append(source.text(), places[i].end);
  }
  return texts;
}

std::vector<const Diagnostic*> errorsOf(const Analysis& analysis) {
  std::vector<const Diagnostic*> errors;
  for (const Diagnostic& diagnostic : analysis.compilation.diagnostics) {
    if (severity(diagnostic.code) == Severity::Error) errors.push_back(&diagnostic);
  }
  return errors;
}

}  // namespace

std::vector<Span> placesToRename(const Cursor& cursor) {
  const std::optional<sema::Reference> target = referenceAt(cursor);
  if (!target) throw RenameRefused("there is no name here");
  const sema::Model& model = cursor.analysis->model();
  const sema::Symbol& symbol = model.symbols[target->symbol];
  if (symbol.kind == sema::SymbolKind::Step) return placesOfStep(cursor, *target);
  if (isBuiltIn(model, target->symbol)) throw RenameRefused(fmt::format("`{}` is a name of PbML's own", symbol.name));
  requireEveryUseKnown(*cursor.analysis, symbol.name);
  std::vector<Span> places;
  for (const sema::Reference& reference : findReferences(cursor)) {
    if (model.source(reference.span) == symbol.name) places.push_back(reference.span);
  }
  return places;
}

std::vector<Span> planRename(const Cursor& cursor, const std::string& newName) {
  const syntax::Token word = syntax::tokenize(newName).tokens.front();
  if (word.kind != syntax::TokenKind::Name || word.text != newName) {
    throw RenameRefused(
        fmt::format("`{}` is {}", newName, word.text == newName && word.isWord() ? "a reserved word" : "not a name"));
  }
  std::vector<Span> places = placesToRename(cursor);
  if (places.empty()) throw RenameRefused("there is no name here");
  const Cursor trial{analyseWith(*cursor.analysis, renamedTexts(*cursor.analysis, places, newName)),
                     places.front().file, places.front().begin};
  const std::vector<const Diagnostic*> before = errorsOf(*cursor.analysis);
  const std::vector<const Diagnostic*> after = errorsOf(*trial.analysis);
  if (after.size() > before.size()) {
    const auto added = std::ranges::mismatch(before, after, {}, &Diagnostic::code, &Diagnostic::code).in2;
    throw RenameRefused(fmt::format("`{}` would cause an error: {}", newName, (*added)->message));
  }
  // Mending a misspelt declaration may well give it more uses, but fewer errors too.
  if (after.size() == before.size() && placesToRename(trial).size() != places.size()) {
    throw RenameRefused(fmt::format("`{}` would hide another name, or be hidden by one", newName));
  }
  return places;
}

}  // namespace pbml::ide
