#include "compiler/ide/queries/completion.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <string_view>
#include <utility>

#include "compiler/ide/queries/typing_site.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/hooks.hpp"
#include "embedded/standard_libraries.hpp"

namespace pbml::ide {
namespace {

using sema::SymbolKind;
using Kinds = std::initializer_list<SymbolKind>;

class Completer {
 public:
  explicit Completer(const Cursor& cursor) : cursor_(cursor), site_(cursor), analysis_(cursor.analysis) {
    if (const ast::File* tree = analysis_->tree(cursor.file)) enter(tree->declarations);
  }

  Completion run() && {
    if (!site_.isInert() && cursor_.file != kPhasesFileId && !afterPunctuation() && !afterKeyword() && !inValues()) {
      addEverythingInScope();
    }
    return {site_.typed(), std::move(suggestions_)};
  }

 private:
  const sema::Model& model() const { return analysis_->model(); }

  /// Finds the class, state or library that the cursor is in.
  void enter(const ast::DeclList& declarations) {
    for (const ast::Decl* declaration : declarations) {
      if (!cursor_.touches(declaration->span) || cursor_.offset == declaration->span.begin) continue;
      if (const auto* part = declaration->as<ast::Class>()) {
        if (const sema::Symbol* symbol = global(part->name.text)) self_ = symbol->type;
        enter(part->members);
      } else if (const auto* state = declaration->as<ast::State>()) {
        home_.state = state->name.text;
        enter(state->members);
      } else if (const auto* library = declaration->as<ast::Library>()) {
        if (const sema::Symbol* symbol = global(library->name.text)) home_.library = symbol->members;
      } else {
        inCode_ = !declaration->is<ast::Attributes>();
      }
    }
  }

  const sema::Symbol* global(std::string_view name) const {
    const sema::SymbolId id = model().findGlobal({}, name);
    return id == kNone ? nullptr : &model().symbols[id];
  }

  bool afterPunctuation() {
    const syntax::Token& last = site_.before(1);
    if (!last.isAny({".", "::"})) return false;
    if (site_.before(3).is("handles")) {
      addSteps(std::string(site_.before(2).text) + '.');
    } else if (site_.before(3).is("effect")) {
      if (const sema::Symbol* type = global(site_.before(2).text))
        addAll(membersOf(model(), type->type), {SymbolKind::Attribute});
    } else {
      if (auto finished = site_.finishStatement()) analysis_ = std::move(finished);
      last.is(".") ? addMembersOfReceiver() : addMembersOfScope();
    }
    return true;
  }

  void addMembersOfReceiver() {
    for (const sema::ExpressionType& typed : model().expressionTypes) {
      if (typed.span.file == cursor_.file && typed.span.end == site_.before(2).end()) {
        return addAll(membersOf(model(), typed.type));
      }
    }
  }

  void addMembersOfScope() {
    const sema::Symbol* scope = global(site_.before(2).text);
    if (scope == nullptr || (scope->kind != SymbolKind::Library && scope->kind != SymbolKind::Enum)) return;
    std::vector<sema::SymbolId> members;
    for (const auto& entry : model().scopes[scope->members].symbols) members.push_back(entry.second);
    addAll(std::move(members));
  }

  bool afterKeyword() {
    const syntax::Token& last = site_.before(1);
    if (last.is("handles")) {
      addSteps({});
      addWords({"priority"});
    } else if (last.is("vote")) {
      addWords({"again", "follow", "done"});
    } else if (last.is("goto")) {
      addAll(membersOf(model(), self_), {SymbolKind::State});
    } else if (last.is("new")) {
      addAll(model().globals(home_), {SymbolKind::Class});
    } else if (last.is("implements")) {
      addAll(model().globals(home_), {SymbolKind::Behavior});
    } else if (last.is("emit") || (last.is("on") && site_.before(2).isAny({"{", "}", ";"}))) {
      addAll(model().globals(home_), {SymbolKind::Event});
    } else {
      return false;
    }
    return true;
  }

  /// Where a name comes before its colon in `new Ship { … }`.
  bool inValues() {
    const size_t distance = site_.distanceToBracket();
    if (distance == 0 || !site_.before(distance).is("{") || !site_.before(1).isAny({"{", ","})) return false;
    const sema::Symbol* type = global(site_.before(distance + (site_.before(distance + 3).is("device") ? 2 : 1)).text);
    if (type == nullptr) return false;
    taken_.insert("id");
    addAll(membersOf(model(), type->type), {SymbolKind::Attribute, SymbolKind::State, SymbolKind::StructField});
    return true;
  }

  void addEverythingInScope() {
    addLocals();
    addAll(membersOf(model(), self_));
    addStateMethods();
    addHooks();
    addAll(model().globals(home_));
    for (const EmbeddedFile& file : embedded::standardLibraries()) {
      if (file.path.ends_with(".pbml"))
        add({std::string(file.path.substr(0, file.path.rfind('.'))), SymbolKind::Library});
    }
    for (const std::string_view word : syntax::reservedWords()) add({std::string(word)});
    addWords({"add",     "by",     "command", "device",  "effect",   "enter", "event",   "exit",    "from",
              "handles", "hidden", "initial", "library", "map",      "on",    "percent", "preview", "public",
              "range",   "remove", "stat",    "state",   "survives", "test",  "to",      "when"});
  }

  void addLocals() {
    std::vector<sema::SymbolId> locals;
    for (sema::SymbolId id = 0; id < model().symbols.size(); ++id) {
      const sema::Symbol& symbol = model().symbols[id];
      // A comprehension names its variable after using it.
      const bool declared = symbol.span.end < site_.typed().begin || symbol.kind != SymbolKind::Local;
      if (declared && cursor_.touches(symbol.reach)) locals.push_back(id);
    }
    addAll(std::move(locals));
  }

  void addStateMethods() {
    const sema::ObjectInfo* object = sema::objectOf(model(), self_);
    if (object == nullptr || home_.state.empty()) return;
    std::vector<sema::SymbolId> visible;
    for (const sema::MergedMethod& method : object->methods) {
      const sema::SymbolId symbol = model().routines[method.routine].symbol;
      if (object->findMethodFrom(home_.state, model().symbols[symbol].name) == &method) visible.push_back(symbol);
    }
    addAll(std::move(visible));
  }

  /// Offers the hooks that the class could define, where a member is being declared.
  void addHooks() {
    const sema::ObjectInfo* object = sema::objectOf(model(), self_);
    if (object == nullptr || inCode_) return;
    for (const HookInfo& hook : kHooks) {
      if (hook.belongsTo(object->name))
        add({std::string(hook.name), SymbolKind::Method, hook.signature(), std::string(hook.summary)});
    }
  }

  /// What follows `prefix` in the steps that start with it, in the order of the phases file.
  void addSteps(const std::string& prefix) {
    for (const PhasesLine& line : analysis_->parsed.phases.lines) {
      for (const std::string& name : {line.phase, line.name()}) {
        if (name.starts_with(prefix)) add({name.substr(prefix.size()), SymbolKind::Step});
      }
    }
  }

  void addWords(std::initializer_list<const char*> words) {
    for (const char* word : words) add({word});
  }

  void addAll(std::vector<sema::SymbolId> ids, Kinds kinds = {}) {
    std::ranges::sort(ids, {}, [this](sema::SymbolId id) { return model().symbols[id].name; });
    for (const sema::SymbolId id : ids) {
      const sema::Symbol& symbol = model().symbols[id];
      if (kinds.size() > 0 && std::ranges::find(kinds, symbol.kind) == kinds.end()) continue;
      add({std::string(symbol.name), symbol.kind, sema::signatureOf(model(), symbol), std::string(symbol.doc)});
    }
  }

  /// A name that is already there hides this one.
  void add(Suggestion suggestion) {
    if (taken_.insert(suggestion.name).second) suggestions_.push_back(std::move(suggestion));
  }

  const Cursor& cursor_;
  TypingSite site_;
  std::shared_ptr<const Analysis> analysis_;
  sema::Home home_;
  TypeId self_ = kVoidType;
  bool inCode_ = false;
  std::set<std::string> taken_;
  std::vector<Suggestion> suggestions_;
};

}  // namespace

Completion completeAt(const Cursor& cursor) { return Completer(cursor).run(); }

}  // namespace pbml::ide
