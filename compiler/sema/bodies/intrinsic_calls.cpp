#include <utility>

#include <fmt/format.h>
#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/bodies/targets.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "compiler/sema/tables/table_rows.hpp"

namespace pbml::sema {
namespace {

const IntrinsicInfo& infoOf(Intrinsic intrinsic) { return kIntrinsics.at(static_cast<size_t>(intrinsic)); }

const Node* reportMisuse(Body& body, Intrinsic intrinsic, Span span, std::string_view needs,
                         Code code = Code::TypeMismatch) {
  body.report(code, span, "`{}` needs {}", infoOf(intrinsic).name, needs)
      .advise("write it as in `{}`", infoOf(intrinsic).example);
  return body.error(span);
}

TypeId checkTypeArgument(Body& body, Intrinsic intrinsic, const ast::Expr& argument) {
  if (argument.is<ast::ObjectType>()) return kAnyObjectType;
  const auto* identifier = argument.as<ast::Identifier>();
  if (identifier == nullptr) {
    if (!argument.is<ast::Error>()) reportMisuse(body, intrinsic, argument.span, "the name of a class or behavior");
    return kErrorType;
  }
  Model& model = body.model();
  if (intrinsic != Intrinsic::All) {
    const ObjectTypeId type = resolveObjectType(model, body.home(), identifier->name);
    return type == kNone ? kErrorType : model.objects[type].type;
  }
  const Symbol* symbol =
      resolveGlobal(model, body.home(), identifier->name,
                    {"class, behavior or enum", {SymbolKind::Class, SymbolKind::Behavior, SymbolKind::Enum}});
  return symbol == nullptr ? kErrorType : symbol->type;
}

/// One constant serves every `all` of an enum.
ConstantId valuesOfEnum(Body& caller, TypeId type, Span span) {
  Model& model = caller.model();
  const auto [known, isNew] = model.enumValues.try_emplace(type);
  if (!isNew) return known->second;
  const TypeId list = model.intern.listOf(type);
  const Enum& declared = model.program.enums[typeInfo(model, type).declaration];
  known->second = model.addInitializer(fmt::format("all({})", declared.name), span, {}, list, nullptr);
  Body body(model, model.routines.back(), caller.files());
  const auto count = static_cast<uint32_t>(declared.values.size());
  NodeList values;
  for (uint32_t ordinal = 0; ordinal < count; ++ordinal) values.push_back(body.scalar(type, ordinal, span));
  const Node* made = body.operation(Opcode::MakeList, list, span, std::move(values), {list, count});
  body.routine().tree = body.operation(Opcode::ReturnValue, kVoidType, span, {made});
  return known->second;
}

const Node* checkAll(Body& body, const ast::Expr& argument, Span span) {
  const TypeId item = checkTypeArgument(body, Intrinsic::All, argument);
  const TypeId list = body.model().intern.listOf(item);
  const Type described = typeInfo(body.model(), item);
  if (described.kind != TypeKind::Enum) return body.operation(Opcode::All, list, span, {}, {list});
  return body.constant(valuesOfEnum(body, item, span), span);
}

const Node* checkFamilyQuery(Body& body, Intrinsic intrinsic, const Node* receiver, const ast::Expr& argument,
                             Span span) {
  const TypeId type = checkTypeArgument(body, intrinsic, argument);
  if (intrinsic == Intrinsic::Has) return body.operation(Opcode::Has, kBooleanType, span, {receiver}, {type});
  if (intrinsic == Intrinsic::Enclosing) return body.operation(Opcode::Enclosing, type, span, {receiver}, {type});
  const TypeId list = body.model().intern.listOf(type);
  return body.operation(Opcode::Children, list, span, {receiver}, {list});
}

const Node* checkPending(Body& body, const ast::Expr& argument, Span span) {
  const Node* read = checkValue(body, argument);
  if (read->failed()) return read;
  const Target target = splitTarget(read);
  if (!target.root->is(Opcode::LoadAttribute)) {
    return reportMisuse(body, Intrinsic::Pending, argument.span, "an attribute or a part of one", Code::NotAnAttribute);
  }
  return body.operation(Opcode::Pending, read->type, span, objectAndKeys(target), {placeOf(body, target)});
}

const Node* checkBase(Body& body, const ast::Expr& argument, Span span) {
  const Node* read = checkValue(body, argument);
  if (read->failed()) return read;
  const bool hasKey = readsKeyOfStat(body.model(), *read);
  const Node* stat = hasKey ? read->children[0] : read;
  if (!stat->is(Opcode::LoadAttribute))
    return reportMisuse(body, Intrinsic::Base, argument.span, "a stat", Code::NotAnAttribute);
  const Node* stored = body.operation(Opcode::LoadBase, stat->type, span, stat->children, {stat->first});
  return hasKey ? body.operation(Opcode::MapValue, read->type, span, {stored, read->children[1]}) : stored;
}

const Node* checkKnowledge(Body& body, Intrinsic intrinsic, const ast::Expr& argument, Span span) {
  const Node* read = checkValue(body, argument);
  if (read->failed()) return read;
  const bool isMember = read->is(Opcode::LoadAttribute) || (read->is(Opcode::CallMethod) && read->children.size() == 1);
  // In `lastSeen(ship.home)` it is the attribute that is meant, and not the object that it refers to.
  if (!isMember && intrinsic == Intrinsic::LastSeen && objectOf(body.model(), read->type) != nullptr)
    return body.operation(Opcode::LastSeen, kIntType, span, {read});
  if (!isMember) {
    return reportMisuse(
        body, intrinsic, argument.span,
        intrinsic == Intrinsic::Known ? "an attribute or a `public` method" : "an object or a member of one",
        Code::NotAnAttribute);
  }
  const Node* turn = body.operation(Opcode::LastSeenMember, kIntType, span, read->children, {read->first});
  if (intrinsic == Intrinsic::LastSeen) return turn;
  return body.operation(Opcode::IntGreaterEqual, kBooleanType, span, {turn, body.scalar(kIntType, 0, span)});
}

void collectRanges(Body& body, const ast::Expr& expression, std::vector<Range>& ranges) {
  const auto* both = expression.as<ast::Binary>();
  const auto* identifier = expression.as<ast::Identifier>();
  if (both != nullptr && both->op == ast::BinaryOp::BitOr) {
    collectRanges(body, *both->left, ranges);
    collectRanges(body, *both->right, ranges);
  } else if (identifier == nullptr) {
    if (expression.is<ast::Error>()) return;
    body.report(Code::TypeMismatch, expression.span, "expected the name of a range")
        .advise("write `Local`, `Player`, `World`, `To` or a class, and join several with `|`");
  } else if (identifier->name.text == "To" && body.model().findGlobal(body.home(), "To") == kNone) {
    ranges.push_back({RangeKind::To});
  } else if (const std::optional<Range> range = resolveRange(body.model(), body.home(), identifier->name)) {
    ranges.push_back(*range);
  }
}

const Node* checkEffects(Body& body, const ast::ExprList& arguments, Span span) {
  Model& model = body.model();
  const Node* subject = checkValue(body, *arguments[0]);
  EffectQuery query;
  if (arguments.size() > 1) collectRanges(body, *arguments[1], query.ranges);
  if (subject->failed()) return subject;
  const Node* key = readsKeyOfStat(model, *subject) ? subject->children[1] : nullptr;
  if (key != nullptr) subject = subject->children[0];
  if (readsStat(model, *subject)) {
    query.stat = subject->first;
    subject = subject->children[0];
  } else if (objectOf(model, subject->type) == nullptr) {
    return reportMisuse(body, Intrinsic::Effects, subject->span, "a stat or an object");
  }
  const TypeId list = model.intern.listOf(model.symbols[model.structSymbols.front()].type);
  model.program.effectQueries.push_back(std::move(query));
  const Operands operands{static_cast<uint32_t>(model.program.effectQueries.size() - 1), list};
  return key == nullptr ? body.operation(Opcode::Effects, list, span, {subject}, operands)
                        : body.operation(Opcode::EffectsOnKey, list, span, {subject, key}, operands);
}

const Node* checkTable(Body& body, const ast::Expr& argument, Site site) {
  const auto* path = argument.as<ast::StringLiteral>();
  if (site.hint == kErrorType || argument.is<ast::Error>()) return body.error(site.span);
  if (path == nullptr) return reportMisuse(body, Intrinsic::Table, argument.span, "a file's name as plain text");
  const Type wanted = typeInfo(body.model(), site.hint);
  if ((wanted.kind != TypeKind::List && wanted.kind != TypeKind::Map) ||
      kindOf(body.model(), wanted.element) != TypeKind::Struct) {
    body.report(Code::TypeMismatch, site.span, "`table` gives a list or a map of structs, and must be told which")
        .advise("write `const Row[] ROWS = table(…);`, with a struct whose fields are named like the columns");
    return body.error(site.span);
  }
  const Struct& row = body.model().program.structs[typeInfo(body.model(), wanted.element).declaration];
  if (wanted.kind == TypeKind::Map && (row.fields.empty() || row.fields.front().type != wanted.key)) {
    if (wanted.key == kErrorType) return body.error(site.span);
    body.report(Code::TypeMismatch, site.span, "the map's keys come from the first field of `{}`, which is no `{}`",
                row.name, typeName(body.model(), wanted.key))
        .advise("put the field that holds the key first");
    return body.error(site.span);
  }
  const ConstantId rows = readTable(body.model(), body.files(), {path->value, argument.span}, site.hint);
  return rows == kNone ? body.error(site.span) : body.constant(rows, site.span);
}

}  // namespace

const Node* callIntrinsic(Body& body, Intrinsic intrinsic, const Node* receiver, const ast::ExprList& arguments,
                          Site site) {
  const bool takesTwo = intrinsic == Intrinsic::Effects;
  if (arguments.empty() || arguments.size() > (takesTwo ? 2U : 1U)) {
    return reportMisuse(body, intrinsic, site.span, takesTwo ? "one or two arguments" : "one argument");
  }
  switch (intrinsic) {
    case Intrinsic::All: return checkAll(body, *arguments[0], site.span);
    case Intrinsic::Pending: return checkPending(body, *arguments[0], site.span);
    case Intrinsic::Base: return checkBase(body, *arguments[0], site.span);
    case Intrinsic::Effects: return checkEffects(body, arguments, site.span);
    case Intrinsic::Known:
    case Intrinsic::LastSeen: return checkKnowledge(body, intrinsic, *arguments[0], site.span);
    case Intrinsic::Table: return checkTable(body, *arguments[0], site);
    default: return checkFamilyQuery(body, intrinsic, receiver, *arguments[0], site.span);
  }
}

}  // namespace pbml::sema
