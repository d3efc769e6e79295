#include <string>
#include <unordered_map>
#include <variant>

#include <fmt/format.h>
#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/tables/table_enum.hpp"

namespace pbml::sema {
namespace {

/// Declares in two rounds, so that declarations may come in any order: first the names of types, then all that uses
/// them.
class GlobalDeclarer {
 public:
  GlobalDeclarer(Model& model, WorldFiles& files) : model_(model), files_(files) {}

  void run() {
    forEachDeclaration([&](const Home& home, const ast::Decl& decl) { declareName(home, decl); });
    forEachDeclaration([&](const Home& home, const ast::Decl& decl) { define(home, decl, ""); });
    for (const ast::Test* test : tests_) declareTest(model_, *test);
    finishStructs(model_);
  }

 private:
  template <typename Visit>
  void forEachDeclaration(const Visit& visit) {
    for (size_t file = 0; file < model_.files.size(); ++file) {
      for (const ast::Decl* decl : model_.files[file]->declarations) visit(homeOfFile(model_, file), *decl);
    }
  }

  void noteLost(ScopeId scope, const ast::Decl& decl) {
    const auto* broken = decl.as<ast::BrokenDeclaration>();
    if (broken == nullptr) return;
    for (const ast::Name& name : broken->declared) model_.scopes[scope].lost.insert(name.text);
  }

  void declareName(const Home& home, const ast::Decl& decl) {
    noteLost(scopeOf(home), decl);
    if (const auto* declared = decl.as<ast::Struct>()) {
      containers_[&decl] = declareStruct(model_, scopeOf(home), declared->name, decl.doc);
    } else if (const auto* library = decl.as<ast::Library>()) {
      const Symbol symbol{SymbolKind::Library, library->name.text, library->name.span, decl.doc, kVoidType, kNone,
                          model_.addScope()};
      containers_[&decl] = model_.declare(scopeOf(home), symbol);
      for (const ast::Decl* member : library->members) noteLost(symbol.members, *member);
    } else if (const auto* enumeration = decl.as<ast::Enum>()) {
      declareEnum(home, decl, *enumeration);
    }
  }

  void declareEnum(const Home& home, const ast::Decl& decl, const ast::Enum& syntax) {
    if (!syntax.table) {
      declareEnum(home, decl, syntax.name, syntax.values);
    } else if (const auto values = readEnumTable(model_, files_, syntax.name, *syntax.table)) {
      declareEnum(home, decl, syntax.name, *values);
    } else {
      model_.scopes[scopeOf(home)].lost.insert(syntax.name.text);
    }
  }

  void declareEnum(const Home& home, const ast::Decl& decl, const ast::Name& name,
                   const std::vector<ast::Enumerator>& values) {
    const auto index = static_cast<uint32_t>(model_.program.enums.size());
    const TypeId type = model_.intern.type({TypeKind::Enum, index});
    const ScopeId scope = model_.addScope();
    model_.declare(scopeOf(home), {SymbolKind::Enum, name.text, name.span, decl.doc, type, index, scope});
    Enum& added = model_.program.enums.emplace_back();
    added.name = name.text;
    added.doc = decl.doc;
    for (const ast::Enumerator& value : values) {
      const auto ordinal = static_cast<uint32_t>(added.values.size());
      model_.declare(scope, {SymbolKind::Enumerator, value.name.text, value.name.span, value.doc, type, ordinal});
      added.values.emplace_back(value.name.text);
      added.formerNames.emplace_back(value.was ? value.was->text : "");
    }
    if (values.empty() && !decl.hadSyntaxError) {
      model_.report(Code::Syntax, name.span, "the enum `{}` has no values", name.text)
          .advise("name at least one between its braces");
    }
  }

  /// `prefix` is the `Library::` that the declaration stands in.
  void define(const Home& home, const ast::Decl& decl, const std::string& prefix) {
    if (const auto* function = decl.as<ast::Function>()) {
      const Symbol symbol = addFunction(model_, home, prefix + std::string(function->name.text), decl);
      model_.routines[symbol.index].symbol = model_.declare(scopeOf(home), symbol);
    } else if (const auto* constant = decl.as<ast::Const>()) {
      const ast::Name& name = constant->name;
      const TypeId type = constant->type == nullptr ? kErrorType : resolveType(model_, home, *constant->type);
      const ConstantId id =
          model_.addInitializer(prefix + std::string(name.text), name.span, home, type, constant->value);
      model_.declare(scopeOf(home), {SymbolKind::Constant, name.text, name.span, decl.doc, type, id});
      if (constant->isOption) declareOption(model_, home, *constant, std::string(name.text), id);
    } else if (const auto* library = decl.as<ast::Library>()) {
      const Home inside{.standard = home.standard, .library = model_.symbols[containers_[&decl]].members};
      for (const ast::Decl* member : library->members) define(inside, *member, fmt::format("{}::", library->name.text));
    } else if (const auto* declared = decl.as<ast::Struct>()) {
      for (const ast::Decl* member : declared->members) defineFields(home, model_.symbols[containers_[&decl]], *member);
    } else if (const auto* event = decl.as<ast::Event>()) {
      defineEvent(home, decl, *event);
    } else if (const auto* test = decl.as<ast::Test>(); test != nullptr && !home.standard) {
      defineTest(*test);
    } else if (const auto* upgrade = decl.as<ast::Upgrade>()) {
      defineUpgrade(*upgrade);
    }
  }

  void defineFields(const Home& home, const Symbol& holder, const ast::Decl& decl) {
    noteLost(holder.members, decl);
    const auto* fields = decl.as<ast::Attributes>();
    if (fields == nullptr) return;
    const TypeId type = fields->type == nullptr ? kErrorType : resolveType(model_, home, *fields->type);
    std::vector<StructField>& defined = model_.program.structs[holder.index].fields;
    for (const ast::Variable& field : fields->variables) {
      const ast::Name& name = field.name;
      const auto position = static_cast<uint32_t>(defined.size());
      model_.declare(holder.members, {SymbolKind::StructField, name.text, name.span, decl.doc, type, position});
      defined.push_back({.name = std::string(name.text), .type = type});
      if (field.was) defined.back().formerName = field.was->text;
      if (field.value == nullptr) continue;
      defined.back().initial =
          model_.addInitializer(fmt::format("{}.{}", holder.name, name.text), name.span, home, type, field.value);
    }
  }

  void defineEvent(const Home& home, const ast::Decl& decl, const ast::Event& syntax) {
    const auto id = static_cast<EventId>(model_.program.events.size());
    model_.declare(scopeOf(home), {SymbolKind::Event, syntax.name.text, syntax.name.span, decl.doc, kVoidType, id});
    Event& event = model_.program.events.emplace_back();
    event.name = syntax.name.text;
    std::unordered_map<std::string_view, Span> names;
    for (const RoutineParameter& parameter :
         model_.eventParameters.emplace_back(resolveParameters(model_, home, syntax.parameters))) {
      event.parameters.push_back(parameter.type);
      const auto [earlier, isNew] = names.try_emplace(parameter.name.text, parameter.name.span);
      if (!isNew) model_.report.duplicate(parameter.name, earlier->second).advise("give this one another name");
    }
  }

  void defineTest(const ast::Test& test) {
    const auto [earlier, isNew] = testTitles_.try_emplace(test.title, test.titleSpan);
    if (!isNew) model_.report.duplicate({test.title, test.titleSpan}, earlier->second).advise("give it another title");
    tests_.push_back(&test);
  }

  void defineUpgrade(const ast::Upgrade& upgrade) {
    const auto [earlier, isNew] = upgradeTitles_.try_emplace(upgrade.title, upgrade.titleSpan);
    if (!isNew)
      model_.report.duplicate({upgrade.title, upgrade.titleSpan}, earlier->second)
          .advise("a game runs each title once: give it another");
    const RoutineId block = model_.addRoutine({.kind = RoutineKind::Block,
                                               .name = fmt::format("upgrade \"{}\"", upgrade.title),
                                               .span = upgrade.titleSpan,
                                               .home = {.type = kWorldClass},
                                               .body = &upgrade.body});
    model_.program.upgrades.push_back({upgrade.title, block});
  }

  Model& model_;
  WorldFiles& files_;
  std::unordered_map<const ast::Decl*, SymbolId> containers_;
  std::unordered_map<std::string_view, Span> testTitles_;
  std::unordered_map<std::string_view, Span> upgradeTitles_;
  std::vector<const ast::Test*> tests_;
};

}  // namespace

void declareGlobals(Model& model, WorldFiles& files) { GlobalDeclarer(model, files).run(); }

}  // namespace pbml::sema
