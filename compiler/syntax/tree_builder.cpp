#include "compiler/syntax/tree_builder.hpp"

#include <algorithm>

#include "compiler/syntax/recovery.hpp"

namespace pbml::syntax {

std::vector<ast::Name> TreeBuilder::brokenNames(const Context& context, Unit unit) {
  ++brokenParts_;
  std::vector<ast::Name> names;
  const size_t end = context.stop == nullptr ? 0 : context.stop->getTokenIndex() + 1;
  for (const size_t index : namesDeclaredIn(tokens_, context.start->getTokenIndex(), end, unit)) {
    names.push_back(name(tokens_[index]));
  }
  return names;
}

void TreeBuilder::error(Span span, std::string message, Fix fix) {
  addError(file_.diagnostics, {Code::Syntax, span, std::move(message), {}, std::move(fix)});
}

void TreeBuilder::reportHabitOr(Diagnostic plain, const Context& context, Unit unit) {
  const Failure failure{file_.id,
                        &tokens_,
                        unit,
                        context.start->getTokenIndex(),
                        context.stop->getTokenIndex(),
                        {unit == Unit::Statement ? "statement" : "declaration"},
                        {}};
  addError(file_.diagnostics, explainHabit(failure).value_or(std::move(plain)));
}

void TreeBuilder::noteRepairs(const Context& context) {
  if (token(context.start).isRepair || token(context.stop).isRepair) ++brokenParts_;
}

Span TreeBuilder::span(const Context& context) const {
  const uint32_t begin = token(context.start).begin;
  // A broken statement may have no tokens at all.
  return {file_.id, begin, context.stop == nullptr ? begin : std::max(begin, token(context.stop).end())};
}

std::optional<ast::Name> TreeBuilder::optionalName(const Context* context) const {
  if (context == nullptr) return std::nullopt;
  return name(context);
}

}  // namespace pbml::syntax
