#include "compiler/syntax/relocate.hpp"

#include <deque>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "compiler/syntax/ast_children.hpp"

namespace pbml::syntax {
namespace {

/// Each `move` is given a shallow copy, and makes its spans, names and children those of the new file.
class Relocator {
 public:
  Relocator(ast::File& file, int64_t shift) : file_(file), text_(file.source->text()), shift_(shift) {}

  void move(const ast::Decl*& node) { node = &copy(*node, file_.decls); }

 private:
  template <typename Node>
  Node& copy(const Node& original, std::deque<Node>& storage) {
    Node& node = storage.emplace_back(original);
    move(node.span);
    std::visit([this](auto& kind) { this->move(kind); }, node.node);
    return node;
  }
  template <typename... Parts>
  void each(Parts&... parts) {
    (move(parts), ...);
  }

  void move(Span& span) const {
    if (span.valid())
      span = {file_.id, static_cast<uint32_t>(span.begin + shift_), static_cast<uint32_t>(span.end + shift_)};
  }
  void move(ast::Name& name) const {
    move(name.span);
    name.text = text_.substr(name.span.begin, name.text.size());
  }
  void move(const ast::Type*& node) {
    if (node != nullptr) node = &copy(*node, file_.types);
  }
  void move(const ast::Stmt*& node) {
    if (node != nullptr) node = &copy(*node, file_.statements);
  }
  void move(const ast::Expr*& node) {
    if (node == nullptr) return;
    const uint32_t index = file_.expressionCount();
    ast::Expr& added = copy(*node, file_.expressions);
    added.index = index;
    node = &added;
  }
  template <typename Part>
  void move(std::optional<Part>& part) {
    if (part) move(*part);
  }
  template <typename Part>
  void move(std::vector<Part>& parts) {
    for (Part& part : parts) move(part);
  }
  template <typename Leaf>
  void move(Leaf& /*leaf*/) const {
    static_assert(std::is_empty_v<Leaf> || ast::kIsAnyOf<Leaf, ast::PrimitiveType, ast::IntLiteral, ast::FloatLiteral,
                                                         ast::BoolLiteral, ast::StringLiteral, ast::Vote>);
  }

  void move(ast::NamedType& node) { each(node.name); }
  void move(ast::ListType& node) { each(node.item); }
  void move(ast::MapType& node) { each(node.key, node.value); }

  void move(ast::Interpolation& node) { each(node.parts); }
  void move(ast::Identifier& node) { each(node.name); }
  void move(ast::Scoped& node) { each(node.scope, node.name); }
  void move(ast::Access& node) { each(node.object, node.name); }
  void move(ast::Index& node) { each(node.object, node.index); }
  void move(ast::Call& node) { each(node.callee, node.arguments); }
  void move(ast::Unary& node) { each(node.operand); }
  void move(ast::Binary& node) { each(node.opSpan, node.left, node.right); }
  void move(ast::Conditional& node) { each(node.condition, node.whenTrue, node.whenFalse); }
  void move(ast::Is& node) { each(node.operand, node.type); }
  void move(ast::As& node) { each(node.operand, node.type); }
  void move(ast::ListLiteral& node) { each(node.items); }
  void move(ast::MapEntry& node) { each(node.key, node.value); }
  void move(ast::MapLiteral& node) { each(node.entries); }
  void move(ast::FieldValue& node) { each(node.name, node.value); }
  void move(ast::StructLiteral& node) { each(node.type, node.fields); }
  void move(ast::New& node) { each(node.type, node.fields); }
  void move(ast::Iteration& node) { each(node.first, node.second, node.source, node.rangeEnd); }
  void move(ast::ForClause& node) { each(node.iteration, node.filter); }
  void move(ast::Comprehension& node) { each(node.key, node.item, node.clauses, node.sortKeys); }

  void move(ast::Block& node) { each(node.statements); }
  void move(ast::BrokenStatement& node) { each(node.declared); }
  void move(ast::LocalVariable& node) { each(node.name, node.value); }
  void move(ast::Locals& node) { each(node.type, node.variables); }
  void move(ast::Assign& node) { each(node.target, node.opSpan, node.value); }
  void move(ast::Evaluate& node) { each(node.expression); }
  void move(ast::Branch& node) { each(node.condition, node.body); }
  void move(ast::If& node) { each(node.branches, node.otherwise); }
  void move(ast::While& node) { each(node.condition, node.body); }
  void move(ast::For& node) { each(node.start, node.condition, node.step, node.body); }
  void move(ast::ForIn& node) { each(node.iteration, node.body); }
  void move(ast::SwitchCase& node) { each(node.label, node.values, node.statements); }
  void move(ast::Switch& node) { each(node.subject, node.cases); }
  void move(ast::Return& node) { each(node.value); }
  void move(ast::Check& node) { each(node.condition, node.message); }
  void move(ast::Write& node) { each(node.target, node.value); }
  void move(ast::Destroy& node) { each(node.object); }
  void move(ast::Goto& node) { each(node.state); }
  void move(ast::Emit& node) { each(node.event, node.arguments, node.to, node.range); }
  void move(ast::Ask& node) { each(node.player, node.object, node.command, node.arguments); }
  void move(ast::Body& node) { each(node.span, node.statements); }

  void move(ast::BrokenDeclaration& node) { each(node.declared); }
  void move(ast::VisibilityMark& node) { each(node.condition, node.span); }
  void move(ast::Variable& node) { each(node.name, node.was, node.value); }
  void move(ast::Attributes& node) { each(node.visibility, node.type, node.variables); }
  void move(ast::Reveal& node) { each(node.visibility, node.name); }
  void move(ast::Device& node) { each(node.visibility, node.type, node.name, node.was, node.fields); }
  void move(ast::Parameter& node) {
    each(node.span, node.type, node.name, node.low, node.high, node.defaultValue, node.domain, node.domainEnd,
         node.leastCount, node.mostCount);
  }
  void move(ast::StepName& node) { each(node.span, node.phase, node.sub); }
  void move(ast::Function& node) {
    each(node.visibility, node.result, node.name, node.was, node.parameters, node.guard, node.guardReason, node.handles,
         node.body);
  }
  void move(ast::Hook& node) { each(node.keyword, node.body); }
  void move(ast::Listener& node) { each(node.event, node.parameters, node.condition, node.body); }
  void move(ast::When& node) { each(node.keyword, node.condition, node.body); }
  void move(ast::Effect& node) {
    each(node.type, node.stat, node.key, node.amount, node.layer, node.range, node.to, node.each, node.condition);
  }
  void move(ast::State& node) { each(node.visibility, node.name, node.was, node.condition, node.members); }
  void move(ast::Class& node) { each(node.name, node.was, node.implements, node.members); }
  void move(ast::Struct& node) { each(node.name, node.was, node.members); }
  void move(ast::Enumerator& node) { each(node.name, node.was); }
  void move(ast::TablePath& node) { each(node.span); }
  void move(ast::Enum& node) { each(node.name, node.was, node.values, node.table); }
  void move(ast::Event& node) { each(node.name, node.parameters); }
  void move(ast::Const& node) { each(node.type, node.name, node.value, node.low, node.high); }
  void move(ast::Library& node) { each(node.name, node.members); }
  void move(ast::Test& node) { each(node.titleSpan, node.settings, node.body); }
  void move(ast::Upgrade& node) { each(node.titleSpan, node.body); }

  ast::File& file_;
  std::string_view text_;
  int64_t shift_;
};

}  // namespace

const ast::Decl* relocate(const ast::Decl& declaration, ast::File& file, int64_t shift) {
  const ast::Decl* node = &declaration;
  Relocator(file, shift).move(node);
  return node;
}

}  // namespace pbml::syntax
