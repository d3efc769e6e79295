#pragma once

#include <cstdint>
#include <vector>

#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// A type in a signature of natives.def.
struct TypePattern {
  enum class Shape : uint8_t { Plain, List, Map };

  Shape shape = Shape::Plain;
  /// `T`, `K`, `V`, `N` or `O`, for the type itself or a list's items; 0 where that is `fixed`, and in `map<K, V>`.
  char variable = 0;
  TypeId fixed = kVoidType;
};

struct NativeSignature {
  /// A method's receiver comes first.
  std::vector<TypePattern> parameters;
  TypePattern result;
};

const NativeSignature& nativeSignatureAt(uint32_t row);

/// What the variables of a signature stand for in one call.
class TypeBindings {
 public:
  explicit TypeBindings(Model& model) : model_(model) {}

  /// Binds the variables that `type` decides. One that is already bound only widens, from int to float.
  void learn(const TypePattern& pattern, TypeId type);
  /// Void if a variable in it is not bound.
  TypeId apply(const TypePattern& pattern) const;

 private:
  TypeId& slot(char variable) { return variable == 'K' ? key_ : item_; }

  Model& model_;
  // No signature has two variables besides `K`.
  TypeId item_ = kVoidType;
  TypeId key_ = kVoidType;
};

}  // namespace pbml::sema
