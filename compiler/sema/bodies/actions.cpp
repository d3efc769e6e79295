#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include "compiler/sema/bodies/statements.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::sema {
namespace {

const Node* checkFailureMessage(Body& body, const ast::Check& test, Span span) {
  constexpr size_t kLongestQuote = 120;
  if (test.message != nullptr) return checkAs(body, *test.message, kStringType);
  return body.text(fmt::format("`{}` is false", abbreviate(body.model().source(test.condition->span), kLongestQuote)),
                   span);
}

const Node* failUnless(Body& body, const Node* condition, Opcode failure, const Node* message, Span span) {
  return body.node(
      NodeKind::Choice, kVoidType, span,
      {condition, body.node(NodeKind::Sequence, kVoidType, span), body.operation(failure, kVoidType, span, {message})});
}

/// Keeps both sides, to show them if the assertion fails.
const Node* assertComparison(Body& body, const ast::Check& test, const ast::Binary& comparison, Span span) {
  NodeList steps;
  NodeList sides = checkPeers(body, {comparison.left, comparison.right}, kNoHint);
  for (const Node*& side : sides) side = body.evaluateOnce(side, steps);
  const Node* condition = applyOperator(body, comparison.op, sides[0], sides[1], {test.condition->span});
  NodeList parts = {checkFailureMessage(body, test, span),
                    body.text(" (left: ", span),
                    sides[0],
                    body.text(", right: ", span),
                    sides[1],
                    body.text(")", span)};
  const auto count = static_cast<uint32_t>(parts.size());
  const Node* message = body.operation(Opcode::Interpolate, kStringType, span, std::move(parts), {count});
  return body.after(std::move(steps), failUnless(body, condition, Opcode::FailAssert, message, span));
}

/// Null after a failure.
const Attribute* resolveState(Body& body, const ObjectInfo& object, const ast::Name& name) {
  const Attribute* state = object.findAttribute(name.text);
  if (state != nullptr && state->kind == FieldKind::State) {
    body.model().symbols.use(state->symbol, name.span);
    return state;
  }
  if (object.mayHave(name.text)) return nullptr;
  body.report(Code::UnknownName, name.span, "`{}` has no state `{}`", object.name, name.text)
      .suggest(name,
               [&] {
                 std::vector<std::string_view> names;
                 for (const Attribute& each : object.attributes) {
                   if (each.kind == FieldKind::State) names.push_back(each.name);
                 }
                 return names;
               })
      .advise("declare it beside this one: `state {} {{ }}`", name.text);
  return nullptr;
}

/// Of the states that the code stands in, the one beside `entered`. Null after a failure.
const Attribute* stateLeftFor(Body& body, const ObjectInfo& object, const Attribute& entered, Span span) {
  for (const std::string_view name : object.statePath(body.home().state)) {
    const Attribute* around = object.findAttribute(name);
    if (around->outer == entered.outer) return around;
  }
  body.report(Code::UnknownName, span, "there is no state `{}` beside `{}` or a state around it", entered.name,
              body.home().state)
      .note(entered.span, fmt::format("this one is inside `{}`", entered.outer))
      .advise("go to a sibling, or write `set {} to true;`", entered.name);
  return nullptr;
}

/// The object that an event's reach is reckoned from.
const Node* checkAnchor(Body& body, const ast::Emit& emission, Range& range, Span span) {
  if (emission.to != nullptr) {
    range = {RangeKind::To};
    return checkAs(body, *emission.to, kAnyObjectType);
  }
  range = {.kind = RangeKind::World, .implied = !emission.range};
  if (emission.range) range = resolveRange(body.model(), body.home(), *emission.range).value_or(range);
  if (range.kind == RangeKind::World) return body.zero(kAnyObjectType, span);
  if (body.routine().hasSelf()) return body.load(0, span);
  body.report(Code::Misplaced, span, "a `range` is reckoned from `self`, and this code is in no class")
      .advise("emit it from a method, or send it `to` one object");
  return body.error(span);
}

}  // namespace

const Node* checkStatement(Body& body, const ast::Check& test, Span span) {
  const auto* comparison = test.condition->as<ast::Binary>();
  if (!test.isRequire && comparison != nullptr && isComparison(comparison->op)) {
    return assertComparison(body, test, *comparison, span);
  }
  const Node* condition = checkAs(body, *test.condition, kBooleanType);
  return failUnless(body, condition, test.isRequire ? Opcode::FailRequire : Opcode::FailAssert,
                    checkFailureMessage(body, test, span), span);
}

const Node* checkStatement(Body& body, const ast::Destroy& destruction, Span span) {
  const Node* object = checkValue(body, *destruction.object);
  if (kindOf(body.model(), object->type) == TypeKind::List) {
    body.report(Code::TypeMismatch, object->span, "`destroy` takes one object, not a list")
        .advise("write `for (each in {}) destroy each;`", body.model().source(object->span));
    return body.error(span);
  }
  if (object->type == kPlayerType || object->type == body.model().objects[kWorldClass].type) {
    const bool isPlayer = object->type == kPlayerType;
    body.report(Code::ReadOnly, span, "{} cannot be destroyed", isPlayer ? "a player" : "the world")
        .advise("use `{}`", isPlayer ? "Game::removePlayer(player)" : "Game::end(winners)");
  }
  return body.operation(Opcode::Destroy, kVoidType, span, {convert(body, object, kAnyObjectType)});
}

const Node* checkStatement(Body& body, const ast::Vote& vote, Span span) {
  // Indexed by `ast::Ballot`.
  static constexpr std::array kVotes = {Vote::Again, Vote::Follow, Vote::Done};
  return body.operation(Opcode::Vote, kVoidType, span, {},
                        {static_cast<uint32_t>(kVotes.at(static_cast<size_t>(vote.ballot)))});
}

const Node* checkStatement(Body& body, const ast::Goto& transition, Span span) {
  const ObjectInfo* object = body.object();
  if (object == nullptr || body.home().state.empty()) {
    body.report(Code::Misplaced, span, "`goto` leaves the state that it stands in, and this is in none")
        .advise("move it into a state, or write `set {} to true;`", transition.state.text);
    return body.error(span);
  }
  Model& model = body.model();
  const Attribute* entered = resolveState(body, *object, transition.state);
  const Attribute* left = entered == nullptr ? nullptr : stateLeftFor(body, *object, *entered, transition.state.span);
  if (left == nullptr || !requireWritable(model, *entered, span) || !requireWritable(model, *left, span))
    return body.error(span);
  if (left == entered) return body.node(NodeKind::Sequence, kVoidType, span);
  const auto member = [&](const Attribute* state) {
    return model.intern.member(body.home().type, state->name, kBooleanType);
  };
  return body.operation(Opcode::Goto, kVoidType, span, {body.load(0, span)}, {member(left), member(entered)});
}

const Node* checkStatement(Body& body, const ast::Emit& emission, Span span) {
  Model& model = body.model();
  const Symbol* event = resolveGlobal(model, body.home(), emission.event, {"event", {SymbolKind::Event}});
  if (event == nullptr) checkOrphans(body, emission.arguments, span);
  NodeList values;
  const bool fits = event != nullptr &&
                    checkArguments(body, emission.arguments, model.eventParameters[event->index], *event, span, values);
  Range range;
  values.push_back(checkAnchor(body, emission, range, span));
  if (!fits) return body.error(span);
  return body.operation(Opcode::Emit, kVoidType, span, std::move(values), {event->index, model.intern.range(range)});
}

}  // namespace pbml::sema
