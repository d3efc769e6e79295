#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// What an operation is given besides the values of its children.
struct Operands {
  uint32_t first = 0;
  uint32_t second = 0;
};

/// The routine that is being checked: its locals, and the means to build its tree.
class Body {
 public:
  Body(Model& model, Routine& routine, WorldFiles& files) : model_(model), routine_(routine), files_(files) {}

  Model& model() const { return model_; }
  Routine& routine() const { return routine_; }
  WorldFiles& files() const { return files_; }
  const Home& home() const { return routine_.home; }
  /// The class or behavior that the code stands in, or null.
  const ObjectInfo* object() const { return home().type == kNone ? nullptr : &model_.objects[home().type]; }

  template <typename... Arguments>
  Remarks report(Code code, Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    return model_.report(code, span, format, std::forward<Arguments>(arguments)...);
  }

  /// Locals that are declared while it lives end with it.
  class Block {
   public:
    Block(Body& body, Span span, bool isLoop = false);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block();

   private:
    Body& body_;
    size_t outerCount_;
    Span outerSpan_;
    bool outerInLoop_;
  };

  uint32_t declareLocal(const ast::Name& name, TypeId type, SymbolKind kind);
  uint32_t temporary(TypeId type);
  /// `kNone` if none is in scope.
  SymbolId findLocal(std::string_view name) const;
  /// Null for a temporary and for `self`.
  const Symbol* symbolOfLocal(uint32_t local) const;
  const std::vector<SymbolId>& localsInScope() const { return inScope_; }
  bool inLoop() const { return inLoop_; }
  /// Notes a name that was assigned as if that declared it, and has been reported.
  void excuse(std::string_view name) { excused_.insert(name); }
  bool isExcused(std::string_view name) const { return excused_.contains(name); }

  const Node* error(Span span);
  const Node* node(NodeKind kind, TypeId type, Span span, NodeList children = {});
  const Node* operation(Opcode opcode, TypeId type, Span span, NodeList children = {}, Operands operands = {});
  const Node* forEach(Opcode enter, uint32_t firstLocal, Span span, NodeList children);
  const Node* constant(ConstantId id, Span span);
  const Node* scalar(TypeId type, int64_t bits, Span span) { return constant(model_.intern.scalar(type, bits), span); }
  const Node* text(std::string_view value, Span span) { return constant(model_.intern.text(value), span); }
  const Node* zero(TypeId type, Span span);
  const Node* load(uint32_t local, Span span);
  const Node* store(uint32_t local, const Node* value, Span span);
  /// Runs `steps`, then `last`, whose value it has.
  const Node* after(NodeList steps, const Node* last);
  /// Adds the evaluation of `value` to `steps`, and gives a node that repeats the result.
  const Node* evaluateOnce(const Node* value, NodeList& steps);

 private:
  Model& model_;
  Routine& routine_;
  WorldFiles& files_;
  std::unordered_map<std::string_view, SymbolId> names_;
  std::vector<SymbolId> inScope_;
  /// Indexed like the routine's locals.
  std::vector<SymbolId> localSymbols_;
  std::unordered_set<std::string_view> excused_;
  Span blockSpan_;
  bool inLoop_ = false;
};

}  // namespace pbml::sema
