#include <fmt/core.h>

#include "compiler/syntax/tree_builder.hpp"

namespace pbml::syntax {
namespace {

ast::Primitive primitiveOf(const Token& word) {
  switch (word.type) {
    case Rules::INT: return ast::Primitive::Int;
    case Rules::FLOAT: return ast::Primitive::Float;
    case Rules::BOOLEAN: return ast::Primitive::Boolean;
    case Rules::STRING: return ast::Primitive::String;
    default: return ast::Primitive::Object;
  }
}

/// Of lists in lists and maps in maps.
uint32_t depthOf(const ast::Type& type) {
  if (const auto* list = type.as<ast::ListType>()) return 1 + depthOf(*list->item);
  if (const auto* map = type.as<ast::MapType>()) return 1 + std::max(depthOf(*map->key), depthOf(*map->value));
  return 0;
}

}  // namespace

const ast::Type* TreeBuilder::addType(decltype(ast::Type::node) node, Span span) {
  return &file_.types.emplace_back(ast::Type{{node, span}});
}

template <typename TypeContext>
const ast::Type* TreeBuilder::compoundType(TypeContext& context, Rules::TypeContext* key, Rules::TypeContext* item) {
  const ast::Type* result = nullptr;
  if (context.simple != nullptr) {
    result = type(context.simple);
  } else if (const ast::Name word = name(context.named); key == nullptr) {
    result = addType(ast::NamedType{word}, word.span);
  } else {
    if (word.text != "map") {
      error(word.span, fmt::format("only `map` takes types between `<` and `>`, not `{}`", word.text),
            {"write `map`", "map", word.span});
    }
    const Span whole{file_.id, word.span.begin, tokens_[item->stop->getTokenIndex() + 1].end()};
    result = addType(ast::MapType{type(key), type(item)}, whole);
  }
  if (context.lists.size() + depthOf(*result) > kMaxNesting) throw GiveUp{nestedTooDeep(span(context), "types")};
  for (const antlr4::Token* open : context.lists) {
    result = addType(ast::ListType{result}, {file_.id, result->span.begin, tokens_[open->getTokenIndex() + 1].end()});
  }
  return result;
}

const ast::Type* TreeBuilder::type(Rules::TypeContext* context) {
  return context == nullptr ? nullptr : compoundType(*context, context->key, context->item);
}

const ast::Type* TreeBuilder::type(Rules::MemberTypeContext* context) {
  return context == nullptr ? nullptr : compoundType(*context, context->key, context->item);
}

const ast::Type* TreeBuilder::type(Rules::TestedTypeContext* context) {
  return compoundType(*context, nullptr, nullptr);
}

const ast::Type* TreeBuilder::type(Rules::PrimitiveContext* context) {
  return context == nullptr ? nullptr : addType(ast::PrimitiveType{primitiveOf(token(context->start))}, span(*context));
}

}  // namespace pbml::syntax
