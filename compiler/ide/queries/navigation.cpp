#include "compiler/ide/queries/navigation.hpp"

#include <algorithm>
#include <tuple>

#include "compiler/sema/model/model.hpp"

namespace pbml::ide {

std::optional<sema::Reference> referenceAt(const Cursor& cursor) {
  std::optional<sema::Reference> best;
  const auto rank = [&](const sema::Reference& reference) {
    return std::tuple(reference.span.end == cursor.offset, reference.span.end - reference.span.begin,
                      !reference.isDeclaration);
  };
  for (const sema::Reference& reference : cursor.analysis->model().symbols.references()) {
    if (cursor.touches(reference.span) && (!best || rank(reference) < rank(*best))) best = reference;
  }
  return best;
}

std::vector<Span> findDefinitions(const Cursor& cursor) {
  std::vector<Span> spans;
  const std::optional<sema::Reference> target = referenceAt(cursor);
  if (!target) return spans;
  for (const sema::Reference& reference : findReferences(cursor)) {
    if (reference.isDeclaration && reference.symbol == target->symbol) spans.push_back(reference.span);
  }
  return spans;
}

std::vector<sema::Reference> findReferences(const Cursor& cursor) {
  std::vector<sema::Reference> found;
  const std::optional<sema::Reference> target = referenceAt(cursor);
  if (!target) return found;
  const sema::Model& model = cursor.analysis->model();
  const sema::SymbolId family = model.symbols.family(target->symbol);
  for (const sema::Reference& reference : model.symbols.references()) {
    if (model.isOwn(reference.span) && model.symbols.family(reference.symbol) == family) found.push_back(reference);
  }
  std::ranges::sort(found, {},
                    [](const auto& reference) { return std::tuple(reference.span, !reference.isDeclaration); });
  const auto samePlace = [](const auto& one, const auto& other) { return one.span == other.span; };
  found.erase(std::unique(found.begin(), found.end(), samePlace), found.end());
  return found;
}

}  // namespace pbml::ide
