#include "compiler/sema/bodies/body.hpp"

#include <utility>

#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {

Body::Block::Block(Body& body, Span span, bool isLoop)
    : body_(body),
      outerCount_(body.inScope_.size()),
      outerSpan_(std::exchange(body.blockSpan_, span)),
      outerInLoop_(std::exchange(body.inLoop_, body.inLoop_ || isLoop)) {}

Body::Block::~Block() {
  for (; body_.inScope_.size() > outerCount_; body_.inScope_.pop_back()) {
    body_.names_.erase(body_.model_.symbols[body_.inScope_.back()].name);
  }
  body_.blockSpan_ = outerSpan_;
  body_.inLoop_ = outerInLoop_;
}

uint32_t Body::declareLocal(const ast::Name& name, TypeId type, SymbolKind kind) {
  if (typeDepth(model_, type) > kMaxNesting) {
    report(Code::Limit, name.span, "the type of `{}` is nested more than {} deep", name.text, kMaxNesting);
    type = kErrorType;
  }
  const uint32_t local = temporary(type);
  const SymbolId symbol = model_.symbols.add(
      {.kind = kind, .name = name.text, .span = name.span, .type = type, .index = local, .reach = blockSpan_});
  localSymbols_[local] = symbol;
  routine_.localNames[local] = {std::string(name.text), {name.span.file, name.span.begin, blockSpan_.end}};
  const auto [entry, isNew] = names_.try_emplace(name.text, symbol);
  if (isNew) {
    inScope_.push_back(symbol);
  } else {
    Symbol& earlier = model_.symbols[entry->second];
    model_.report.duplicate(name, earlier.span).advise("a local cannot hide another: give this one another name");
    // Later uses may mean either.
    if (earlier.type != type) earlier.type = kErrorType;
    earlier.kind = SymbolKind::Parameter;
  }
  return local;
}

uint32_t Body::temporary(TypeId type) {
  routine_.locals.push_back(type);
  routine_.localNames.emplace_back();
  localSymbols_.push_back(kNone);
  return static_cast<uint32_t>(routine_.locals.size() - 1);
}

SymbolId Body::findLocal(std::string_view name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? kNone : found->second;
}

const Symbol* Body::symbolOfLocal(uint32_t local) const {
  return localSymbols_[local] == kNone ? nullptr : &model_.symbols[localSymbols_[local]];
}

const Node* Body::error(Span span) { return node(NodeKind::Error, kErrorType, span); }

const Node* Body::node(NodeKind kind, TypeId type, Span span, NodeList children) {
  if (type == kErrorType) routine_.hasErrors = true;
  return &model_.nodes.emplace_back(Node{.kind = kind, .type = type, .span = span, .children = std::move(children)});
}

const Node* Body::operation(Opcode opcode, TypeId type, Span span, NodeList children, Operands operands) {
  if (type == kErrorType) return error(span);
  return &model_.nodes.emplace_back(
      Node{NodeKind::Operation, opcode, type, operands.first, operands.second, span, std::move(children)});
}

const Node* Body::forEach(Opcode enter, uint32_t firstLocal, Span span, NodeList children) {
  return &model_.nodes.emplace_back(
      Node{NodeKind::ForEach, enter, kVoidType, firstLocal, 0, span, std::move(children)});
}

const Node* Body::constant(ConstantId id, Span span) {
  return operation(Opcode::Constant, model_.program.constants[id].type, span, {}, {id});
}

const Node* Body::zero(TypeId type, Span span) { return constant(model_.intern.zero(type), span); }

const Node* Body::load(uint32_t local, Span span) {
  return operation(Opcode::LoadLocal, routine_.locals[local], span, {}, {local});
}

const Node* Body::store(uint32_t local, const Node* value, Span span) {
  return operation(Opcode::StoreLocal, kVoidType, span, {value}, {local});
}

const Node* Body::after(NodeList steps, const Node* last) {
  if (steps.empty()) return last;
  steps.push_back(last);
  return node(NodeKind::Sequence, last->type, last->span, std::move(steps));
}

const Node* Body::evaluateOnce(const Node* value, NodeList& steps) {
  // No expression can change a local, unless it holds a list or map: `xs.pop()`.
  const bool isSteadyLocal = value->is(Opcode::LoadLocal) && !typeInfo(model_, value->type).onHeap();
  if (isSteadyLocal || value->is(Opcode::Constant) || value->is(Opcode::World)) return value;
  const uint32_t local = temporary(value->type);
  steps.push_back(store(local, value, value->span));
  return load(local, value->span);
}

}  // namespace pbml::sema
