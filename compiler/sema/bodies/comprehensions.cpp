// A comprehension becomes nested loops that fill temporary lists or a temporary map.

#include <utility>
#include <vector>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

class ComprehensionChecker {
 public:
  ComprehensionChecker(Body& body, const ast::Comprehension& syntax, Site site)
      : body_(body), syntax_(syntax), site_(site) {}

  const Node* run() {
    const Node* loops = checkClause(0);
    if (failed_) return body_.error(site_.span);
    NodeList steps;
    for (const uint32_t local : filled_)
      steps.push_back(body_.store(local, body_.zero(typeOf(local), site_.span), site_.span));
    steps.push_back(loops);
    // Each sort is stable, so sorting by the last key first leaves the first key deciding.
    for (size_t key = filled_.size() - 1; key > 1; --key) {
      for (size_t list = 0; list < key; ++list)
        steps.push_back(body_.store(filled_[list], sorted(list, key), site_.span));
    }
    return body_.after(std::move(steps), filled_.size() > 1 ? sorted(0, 1) : body_.load(filled_[0], site_.span));
  }

 private:
  const Node* checkClause(size_t index) {
    if (index == syntax_.clauses.size()) return syntax_.key != nullptr ? checkEntry() : checkItem();
    const ast::ForClause& clause = syntax_.clauses[index];
    return checkIteration(body_, clause.iteration, site_.span, [&] {
      if (clause.filter == nullptr) return checkClause(index + 1);
      const Node* filter = checkAs(body_, *clause.filter, kBooleanType);
      return body_.node(NodeKind::Choice, kVoidType, site_.span, {filter, checkClause(index + 1)});
    });
  }

  const Node* checkItem() {
    NodeList steps = {append(checkPart(*syntax_.item, hintedParts(body_, site_.hint, TypeKind::List).element))};
    for (const ast::Expr* key : syntax_.sortKeys) steps.push_back(append(checkSortKey(*key)));
    const Node* last = steps.back();
    steps.pop_back();
    return body_.after(std::move(steps), last);
  }

  const Node* checkEntry() {
    const Type hint = hintedParts(body_, site_.hint, TypeKind::Map);
    const Part key = checkPart(*syntax_.key, hint.key);
    const Part value = checkPart(*syntax_.item, hint.element);
    failed_ = !requireKeyType(body_.model(), key.type, key.node->span) || !syntax_.sortKeys.empty();
    if (!syntax_.sortKeys.empty()) {
      body_.report(Code::TypeMismatch, syntax_.sortKeys.front()->span, "a map is always in the order of its keys")
          .advise("remove `order by`, or make a list");
    }
    if (failed_) return body_.error(site_.span);
    Interner& intern = body_.model().intern;
    filled_.push_back(body_.temporary(intern.mapOf(key.type, value.type)));
    return body_.operation(Opcode::StorePart, kVoidType, site_.span, {key.node, value.node},
                           {intern.place({filled_[0], {kNone}})});
  }

  /// A value, and the type of the list or map part that will hold it.
  struct Part {
    const Node* node;
    TypeId type;
  };

  Part checkPart(const ast::Expr& expression, TypeId hint) {
    NodeList value = {checkValue(body_, expression, hint)};
    const TypeId type = unify(body_, value, hint);
    return {value[0], type};
  }

  Part checkSortKey(const ast::Expr& expression) {
    const Node* key = checkValue(body_, expression);
    if (!isOrdered(body_.model(), key->type)) {
      body_.report(Code::TypeMismatch, key->span, "{} has no order to sort by", typeOfValue(body_, *key))
          .advise("give a number, a string or an enum, such as {}",
                  key->type == kBooleanType ? "`test ? 0 : 1`" : "an object's `id`");
      key = body_.error(key->span);
    }
    return {key, key->type};
  }

  /// Starts another list, and gives the statement that appends to it.
  const Node* append(Part item) {
    Interner& intern = body_.model().intern;
    filled_.push_back(body_.temporary(intern.listOf(item.type)));
    return body_.operation(Opcode::CallMutator, kVoidType, item.node->span, {item.node},
                           {static_cast<uint32_t>(Native::listPush), intern.place({filled_.back(), {}})});
  }

  const Node* sorted(size_t list, size_t keys) {
    return body_.operation(Opcode::SortByKeys, typeOf(filled_[list]), site_.span,
                           {body_.load(filled_[list], site_.span), body_.load(filled_[keys], site_.span)});
  }

  TypeId typeOf(uint32_t local) const { return body_.routine().locals[local]; }

  Body& body_;
  const ast::Comprehension& syntax_;
  Site site_;
  /// The locals that the loops fill: the result, and then one list for each key to order by.
  std::vector<uint32_t> filled_;
  bool failed_ = false;
};

}  // namespace

const Node* check(Body& body, const ast::Comprehension& comprehension, Site site) {
  return ComprehensionChecker(body, comprehension, site).run();
}

}  // namespace pbml::sema
