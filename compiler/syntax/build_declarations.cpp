#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "compiler/syntax/literals.hpp"
#include "compiler/syntax/tree_builder.hpp"

namespace pbml::syntax {

const ast::Decl* TreeBuilder::declaration(Rules::DeclarationContext& context, Place place) {
  if (!context.exception && token(context.start).is(";")) return nullptr;
  const size_t faultsBefore = faults();
  ast::Decl built{{declarationNode(context), span(context)}, docBefore(context)};
  if (std::optional<Diagnostic> misplaced = checkPlacement(built, place, span(token(context.start)))) {
    reportHabitOr(std::move(*misplaced), context, Unit::Declaration);
    built.node = ast::BrokenDeclaration{brokenNames(context, Unit::Declaration)};
  }
  built.hadSyntaxError = faults() > faultsBefore;
  return &file_.decls.emplace_back(std::move(built));
}

TreeBuilder::DeclNode TreeBuilder::declarationNode(Rules::DeclarationContext& context) {
  if (context.exception) return ast::BrokenDeclaration{brokenNames(context, Unit::Declaration)};
  if (context.isClass != nullptr) return classLike(*context.isClass);
  if (context.isEnum != nullptr) return enumeration(*context.isEnum);
  if (context.isEffect != nullptr) return effect(*context.isEffect);
  if (auto* event = context.isEvent) return ast::Event{name(event->id), parameters(*event->signature)};
  if (auto* item = context.isConst) return ast::Const{type(item->valueType), name(item->id), expression(item->value)};
  if (auto* item = context.isOption) {
    return ast::Const{type(item->valueType), name(item->id),        expression(item->value), true,
                      expression(item->low), expression(item->high)};
  }
  const Token& keyword = token(context.start);
  if (auto* hook = context.isHook) return ast::Hook{keyword.is("exit"), span(keyword), body(*hook->body)};
  if (auto* when = context.isWhen) return ast::When{span(keyword), condition(when->guard), body(*when->body)};
  if (auto* on = context.isListener) {
    return ast::Listener{name(on->id),    parameters(*on->signature), condition(on->guard),
                         body(*on->body), on->instead != nullptr,     on->survives != nullptr};
  }
  return context.isTest != nullptr || context.isUpgrade != nullptr ? titledNode(context) : markedNode(context);
}

TreeBuilder::DeclNode TreeBuilder::titledNode(Rules::DeclarationContext& context) {
  Rules::TestContext* test = context.isTest;
  const Token& quoted = token(test != nullptr ? test->title : context.isUpgrade->title);
  std::string title = stringValue(file_.id, quoted, file_.diagnostics);
  if (test == nullptr) return ast::Upgrade{std::move(title), span(quoted), body(*context.isUpgrade->body)};
  std::vector<ast::FieldValue> settings;
  for (size_t i = 0; test->given != nullptr && i < test->given->items.size(); ++i)
    settings.push_back({name(test->given->ids[i]), expression(test->given->items[i])});
  return ast::Test{std::move(title), span(quoted), std::move(settings), body(*test->body)};
}

/// The declarations that may be `public` or `hidden`.
TreeBuilder::DeclNode TreeBuilder::markedNode(Rules::DeclarationContext& context) {
  const ast::VisibilityMark mark = visibility(context);
  if (context.isAttributes != nullptr) return attributes(mark, *context.isAttributes);
  if (auto* stats = context.isStat) return ast::Attributes{mark, true, type(stats->valueType), variables(stats->items)};
  if (auto* device = context.isDevice) {
    return ast::Device{mark, name(device->deviceType), name(device->id), formerName(device->former),
                       fields(device->values)};
  }
  if (auto* state = context.isState) {
    return ast::State{mark,
                      token(state->start).is("initial"),
                      name(state->id),
                      formerName(state->former),
                      condition(state->guard),
                      members(*state->body, Place::State)};
  }
  if (context.revealed != nullptr) return ast::Reveal{mark, name(context.revealed)};
  if (context.revealedClass != nullptr) return ast::Reveal{mark, name(token(context.revealedClass))};
  return function(mark, context);
}

TreeBuilder::DeclNode TreeBuilder::attributes(ast::VisibilityMark mark, Rules::AttributesContext& context) {
  // To the grammar, `public remembered owner;` is an attribute whose type is called `remembered`.
  const size_t first = context.start->getTokenIndex();
  if (mark.kind == ast::Visibility::Public && tokens_[first].isAny({"remembered", "unlisted"}) &&
      tokens_[first + 1].isAny({"owner", "parent"}) && tokens_[first + 2].is(";")) {
    (tokens_[first].is("remembered") ? mark.remembered : mark.unlisted) = true;
    mark.span.end = tokens_[first].end();
    return ast::Reveal{mark, name(tokens_[first + 1])};
  }
  return ast::Attributes{mark, false, type(context.valueType), variables(context.items)};
}

ast::Function TreeBuilder::function(ast::VisibilityMark mark, Rules::DeclarationContext& context) {
  const bool isCommand = context.isCommand != nullptr;
  ast::Function function = routine(isCommand ? *context.isCommand->rest : *context.isFunction->rest);
  function.visibility = mark;
  function.isCommand = isCommand;
  function.isPreview = isCommand && token(context.isCommand->start).is("preview");
  function.isView = !isCommand && context.isFunction->view != nullptr;
  function.result = isCommand ? nullptr : type(context.isFunction->result);
  if (token(context.start).begin == function.name.span.begin && function.name.text == "when") {
    error(function.name.span, "`when` needs a condition", {"write `when (condition) { … }`"});
  }
  if (!isCommand && function.guard != nullptr) {
    error(span(*context.isFunction->rest->guard), "only a command can have a guard",
          {"test the condition with `if` in the body, or put `command` before the name"});
    function.guard = function.guardReason = nullptr;
  }
  if (!isCommand && function.was) {
    error(function.was->span, "only a command has a former name, since no game stores the name of a method",
          {"remove `was` and the name"});
    function.was.reset();
  }
  return function;
}

TreeBuilder::DeclNode TreeBuilder::classLike(Rules::ClassDeclarationContext& context) {
  const Token& keyword = token(context.start);
  const ast::Name id = name(context.id);
  if (keyword.is("library")) return ast::Library{id, members(*context.body, Place::Library)};
  if (keyword.is("struct")) return ast::Struct{id, formerName(context.former), members(*context.body, Place::Struct)};
  ast::Class part{keyword.is("behavior"), id, formerName(context.former), {}, members(*context.body, Place::Class)};
  for (const Rules::NameContext* base : context.bases) part.implements.push_back(name(base));
  return part;
}

ast::DeclList TreeBuilder::members(Rules::MembersContext& context, Place place) {
  noteRepairs(context);
  ast::DeclList list;
  list.reserve(context.items.size());
  for (Rules::DeclarationContext* item : context.items) {
    if (const ast::Decl* member = declaration(*item, place)) list.push_back(member);
  }
  return list;
}

ast::Enum TreeBuilder::enumeration(Rules::EnumDeclarationContext& context) {
  noteRepairs(context);
  ast::Enum result{name(context.id), formerName(context.former), {}, {}};
  if (context.table != nullptr) {
    const Token& quoted = token(context.table);
    result.table = {stringValue(file_.id, quoted, file_.diagnostics), span(quoted)};
  }
  for (Rules::EnumeratorContext* value : context.values) {
    result.values.push_back({name(value->id), formerName(value->former), docBefore(*value)});
  }
  return result;
}

ast::VisibilityMark TreeBuilder::visibility(Rules::DeclarationContext& context) {
  if (context.mark == nullptr) return {};
  const bool isPublic = token(context.mark->start).is("public");
  ast::VisibilityMark mark{isPublic ? ast::Visibility::Public : ast::Visibility::Hidden, condition(context.mark->guard),
                           span(*context.mark), isPublic && context.remembered != nullptr,
                           isPublic && context.unlisted != nullptr};
  for (const antlr4::Token* word : {context.remembered, context.unlisted}) {
    if (word == nullptr) continue;
    mark.span.end = token(word).end();
    if (!isPublic)
      error(span(token(word)), fmt::format("what is `hidden` cannot be `{}`", token(word).text),
            {"remove the word, or write `public` for `hidden`"});
  }
  return mark;
}

std::vector<ast::Variable> TreeBuilder::variables(const std::vector<Rules::VariableContext*>& contexts) {
  std::vector<ast::Variable> list;
  list.reserve(contexts.size());
  for (Rules::VariableContext* item : contexts)
    list.push_back({name(item->id), formerName(item->former), expression(item->value)});
  return list;
}

ast::Function TreeBuilder::routine(Rules::RoutineContext& context) {
  ast::Function function;
  function.name = name(context.id);
  function.was = formerName(context.former);
  function.parameters = parameters(*context.signature);
  if (context.guard != nullptr) {
    function.guard = expression(context.guard->value);
    function.guardReason = expression(context.guard->reason);
  }
  if (context.phase != nullptr) {
    const Span whole{file_.id, span(*context.phase).begin,
                     span(context.sub != nullptr ? *context.sub : *context.phase).end};
    function.handles = {whole, name(context.phase), optionalName(context.sub)};
  }
  if (context.body != nullptr) function.body = body(*context.body);
  return function;
}

std::vector<ast::Parameter> TreeBuilder::parameters(Rules::ParametersContext& context) {
  std::vector<ast::Parameter> list;
  list.reserve(context.items.size());
  for (Rules::ParameterContext* item : context.items) {
    list.push_back({span(*item), type(item->valueType), name(item->id), expression(item->low), expression(item->high),
                    expression(item->value), expression(item->domain), expression(item->domainEnd),
                    expression(item->leastCount), expression(item->mostCount)});
  }
  return list;
}

ast::Effect TreeBuilder::effect(Rules::EffectContext& context) {
  ast::Effect result;
  if (context.second != nullptr) result.type = name(context.first);
  result.stat = name(context.second != nullptr ? context.second : context.first);
  if (const Token& op = token(context.op); !op.is("="))
    result.op = op.is("+=") ? ast::EffectOp::Add : ast::EffectOp::Subtract;
  result.key = expression(context.key);
  result.amount = expression(context.amount);
  result.percent = context.percent != nullptr;
  result.layer = expression(context.layer);
  result.range = optionalName(context.range);
  result.to = optionalName(context.to);
  if (context.each != nullptr) result.each = iteration(*context.each);
  result.condition = condition(context.guard);
  result.survives = context.survives != nullptr;
  return result;
}

std::optional<ast::Name> TreeBuilder::formerName(Rules::RenameContext* context) const {
  return optionalName(context == nullptr ? nullptr : context->id);
}

std::string TreeBuilder::docBefore(const Context& context) const {
  const size_t first = context.start->getTokenIndex();
  const uint32_t from = first == 0 ? 0 : tokens_[first - 1].end();
  std::string doc;
  for (auto comment = std::ranges::lower_bound(comments_, from, {}, &Token::begin);
       comment != comments_.end() && comment->begin < tokens_[first].begin; ++comment) {
    if (!comment->text.starts_with("///") || comment->text.starts_with("////")) continue;
    std::string_view line = comment->text.substr(comment->text.starts_with("/// ") ? 4 : 3);
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (!doc.empty()) doc += '\n';
    doc += line;
  }
  return doc;
}

}  // namespace pbml::syntax
