#include <algorithm>
#include <array>
#include <utility>

#include "compiler/sema/bodies/statements.hpp"
#include "compiler/sema/bodies/targets.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// Like any value, except that giving a local a new one is no use of it.
const Node* checkAssignee(Body& body, const ast::Expr& target) {
  const auto* identifier = target.as<ast::Identifier>();
  const SymbolId local = identifier == nullptr ? kNone : body.findLocal(identifier->name.text);
  if (local == kNone) {
    const Node* read = checkValue(body, target);
    if (identifier != nullptr && read->failed()) body.excuse(identifier->name.text);
    return read;
  }
  const Symbol& symbol = body.model().symbols[local];
  body.model().symbols.mention(local, identifier->name.span);
  return symbol.type == kErrorType ? body.error(target.span) : body.load(symbol.index, target.span);
}

/// Whether `=` may change it at once: a whole reference, list or map, but not `parent` or `owner`.
bool takesImmediateWrites(const Model& model, const Node& read) {
  if (!read.is(Opcode::LoadAttribute)) return false;
  const std::string& name = model.program.members[read.first].name;
  const TypeKind kind = kindOf(model, read.type);
  return kind == TypeKind::List || kind == TypeKind::Map ||
         (kind == TypeKind::Object && name != "parent" && name != "owner");
}

bool requireAssignable(Body& body, const ast::Assign& assignment, const Node& read, Span span) {
  if (read.failed()) return false;
  const Node& root = *splitTarget(&read).root;
  if (!root.is(Opcode::LoadAttribute)) return requireAssignableLocal(body, root);
  if (!requireWritableAttribute(body, root)) return false;
  if (takesImmediateWrites(body.model(), read)) return true;
  reportDirectAssignment(body, assignment, read, span);
  return false;
}

const Node* storeInto(Body& body, const Node* read, const Node* value, Span span) {
  if (read->is(Opcode::LoadLocal)) return body.store(read->first, value, span);
  if (read->is(Opcode::LoadAttribute)) {
    return body.operation(Opcode::StoreAttribute, kVoidType, span, {read->children[0], value}, {read->first});
  }
  Target target = splitTarget(read);
  target.keys.push_back(value);
  return body.operation(Opcode::StorePart, kVoidType, span, std::move(target.keys), {placeOf(body, target)});
}

bool requireAttribute(Body& body, const ast::Write& write, const Node& read, Span span) {
  if (read.failed()) return false;
  const Node& root = *splitTarget(&read).root;
  if (root.is(Opcode::LoadAttribute)) return requireWritableAttribute(body, root);
  if (root.is(Opcode::LoadId) || (root.is(Opcode::Constant) && !write.target->is<ast::IntLiteral>())) {
    return requireAssignableLocal(body, root);
  }
  if (root.is(Opcode::LoadLocal) && body.symbolOfLocal(root.first) != nullptr) {
    reportWrittenLocal(body, write, span);
  } else {
    body.report(Code::NotAnAttribute, read.span, "this is a value, and deferred writes are only for attributes")
        .advise("name an attribute or a part of one, as in `enemy.hull` or `stock[item]`");
  }
  return false;
}

/// The type of what a write of this kind takes; erroneous if the target does not take the write.
TypeId operandTypeOf(Body& body, const ast::Write& write, const Node& read) {
  const Type type = typeInfo(body.model(), read.type);
  const bool isAdd = write.kind == ast::WriteKind::Add;
  const bool onItems = isAdd || write.kind == ast::WriteKind::Remove;
  if (write.kind == ast::WriteKind::Set || (!onItems && isNumber(read.type))) return read.type;
  if (onItems && type.kind == TypeKind::List) return type.element;
  if (onItems && !isAdd && type.kind == TypeKind::Map) return type.key;

  const std::string_view target = body.model().source(read.span);
  const std::string_view value = body.model().source(write.value->span);
  std::string_view rule = "`inc` and `dec` are for numbers";
  if (onItems) rule = isAdd ? "`add` is for lists" : "`remove` is for lists and maps";
  Remarks remarks =
      body.report(Code::TypeMismatch, read.span, "{}, but `{}` is {}", rule, target, typeOfValue(body, read));
  if (isNumber(read.type)) remarks.advise("write `{} {} by {};`", isAdd ? "inc" : "dec", target, value);
  if (type.kind == TypeKind::Map) remarks.advise("write to one of its values, as in `set {}[key] to value;`", target);
  if (type.kind == TypeKind::List) remarks.advise("write `add item to {0};` or `remove item from {0};`", target);
  remarks.advise("write `set {} to …;`", target);
  return kErrorType;
}

}  // namespace

const Node* checkStatement(Body& body, const ast::Assign& assignment, Span span) {
  const Node* read = checkAssignee(body, *assignment.target);
  if (!requireAssignable(body, assignment, *read, span)) return checkOrphans(body, {assignment.value}, span);
  if (!assignment.op) return storeInto(body, read, checkAs(body, *assignment.value, read->type), span);

  const Node* operand = checkValue(body, *assignment.value, read->type);
  NodeList steps;
  read = pinTarget(body, read, steps);
  const Node* value = applyOperator(body, *assignment.op, read, operand, {span, read->type});
  return body.after(std::move(steps), storeInto(body, read, convert(body, value, read->type), span));
}

const Node* checkStatement(Body& body, const ast::Write& write, Span span) {
  // Indexed by `ast::WriteKind`.
  static constexpr std::array kKinds = {WriteKind::Set,   WriteKind::IncBy, WriteKind::DecBy, WriteKind::IncTo,
                                        WriteKind::DecTo, WriteKind::Add,   WriteKind::Remove};
  const Node* read = checkValue(body, *write.target);
  const TypeId type = requireAttribute(body, write, *read, span) ? operandTypeOf(body, write, *read) : kErrorType;
  if (type == kErrorType) return checkOrphans(body, {write.value}, span);

  const Target target = splitTarget(read);
  NodeList operands = objectAndKeys(target);
  const Node* value = checkAs(body, *write.value, type);
  NodeList steps;
  const bool valueIsFirst = write.kind == ast::WriteKind::Add || write.kind == ast::WriteKind::Remove;
  const auto isComputed = [](const Node* operand) { return !operand->children.empty(); };
  if (valueIsFirst && std::any_of(operands.begin(), operands.end(), isComputed))
    value = body.evaluateOnce(value, steps);
  operands.push_back(value);
  const auto kind = static_cast<uint32_t>(kKinds.at(static_cast<size_t>(write.kind)));
  return body.after(std::move(steps),
                    body.operation(Opcode::Write, kVoidType, span, std::move(operands), {placeOf(body, target), kind}));
}

}  // namespace pbml::sema
