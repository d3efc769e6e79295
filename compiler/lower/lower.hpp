#pragma once

#include <vector>

#include "compiler/sema/model/model.hpp"
#include "core/program/program.hpp"

namespace pbml::lower {

/// The program of a model that has no errors.
Program lowerWorld(const sema::Model& model);

/// Which function each routine becomes. One without code becomes none.
class FunctionIds {
 public:
  explicit FunctionIds(const sema::Model& model);

  /// Gives `kNone` for `kNone`.
  FunctionId operator[](sema::RoutineId routine) const { return routine == kNone ? kNone : ids_[routine]; }

 private:
  std::vector<FunctionId> ids_;
};

Function lowerFunction(const sema::Model& model, const FunctionIds& functions, const sema::Routine& routine);
/// Adds the classes and their masks.
void lowerClasses(const sema::Model& model, const FunctionIds& functions, Program& program);

}  // namespace pbml::lower
