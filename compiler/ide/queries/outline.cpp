#include "compiler/ide/queries/outline.hpp"

#include <fmt/core.h>

#include <string_view>
#include <utility>
#include <variant>

namespace pbml::ide {
namespace {

using sema::SymbolKind;

class Outliner {
 public:
  explicit Outliner(const SourceSet& sources) : sources_(sources) {}

  std::vector<OutlineItem> run(const ast::DeclList& declarations) && {
    for (const ast::Decl* declaration : declarations) {
      span_ = declaration->span;
      std::visit([this](const auto& node) { this->visit(node); }, declaration->node);
    }
    return std::move(items_);
  }

 private:
  OutlineItem& add(SymbolKind kind, const ast::Name& name, std::string_view detail = {}) {
    return items_.emplace_back(OutlineItem{kind, std::string(name.text), name.span, span_, std::string(detail)});
  }
  void addWithMembers(SymbolKind kind, const ast::Name& name, const ast::DeclList& members) {
    add(kind, name).children = Outliner(sources_).run(members);
  }
  void addBlock(const std::string& title, Span span) { add(SymbolKind::Method, {title, span}); }
  std::string_view textOf(const ast::Type* type) const { return type == nullptr ? "" : sources_.text(type->span); }

  void visit(const ast::BrokenDeclaration& /*node*/) {}
  void visit(const ast::Reveal& /*node*/) {}
  void visit(const ast::Class& node) {
    addWithMembers(node.isBehavior ? SymbolKind::Behavior : SymbolKind::Class, node.name, node.members);
  }
  void visit(const ast::Struct& node) { addWithMembers(SymbolKind::Struct, node.name, node.members); }
  void visit(const ast::Library& node) { addWithMembers(SymbolKind::Library, node.name, node.members); }
  void visit(const ast::State& node) { addWithMembers(SymbolKind::State, node.name, node.members); }
  void visit(const ast::Enum& node) {
    OutlineItem& item = add(SymbolKind::Enum, node.name);
    for (const ast::Enumerator& value : node.values) {
      item.children.push_back({SymbolKind::Enumerator, std::string(value.name.text), value.name.span, value.name.span});
    }
  }
  void visit(const ast::Event& node) { add(SymbolKind::Event, node.name); }
  void visit(const ast::Const& node) { add(SymbolKind::Constant, node.name, textOf(node.type)); }
  void visit(const ast::Function& node) {
    add(SymbolKind::Method, node.name,
        node.handles ? fmt::format("handles {}", sources_.text(node.handles->span)) : std::string(textOf(node.result)));
  }
  void visit(const ast::Attributes& node) {
    for (const ast::Variable& variable : node.variables) {
      add(SymbolKind::Attribute, variable.name, node.isStat ? "stat" : textOf(node.type));
    }
  }
  void visit(const ast::Device& node) { add(SymbolKind::Attribute, node.name, node.type.text); }
  void visit(const ast::Upgrade& node) { addBlock(fmt::format("upgrade \"{}\"", node.title), node.titleSpan); }
  void visit(const ast::Test& node) { addBlock(fmt::format("test \"{}\"", node.title), node.titleSpan); }
  void visit(const ast::Hook& node) { addBlock(node.isExit ? "exit" : "enter", node.keyword); }
  void visit(const ast::Listener& node) { addBlock(fmt::format("on {}", node.event.text), node.event.span); }
  void visit(const ast::When& node) { addBlock("when", node.keyword); }
  void visit(const ast::Effect& node) { addBlock(fmt::format("effect {}", node.stat.text), node.stat.span); }

  const SourceSet& sources_;
  std::vector<OutlineItem> items_;
  /// Of the declaration being visited.
  Span span_;
};

}  // namespace

std::vector<OutlineItem> outlineOf(const Analysis& analysis, FileId file) {
  std::vector<OutlineItem> items;
  if (const ast::File* tree = analysis.tree(file)) {
    items = Outliner(analysis.compilation.sources).run(tree->declarations);
  } else {
    for (const PhasesLine& line : analysis.parsed.phases.lines)
      items.push_back({SymbolKind::Step, line.name(), line.span, line.span});
  }
  return items;
}

}  // namespace pbml::ide
