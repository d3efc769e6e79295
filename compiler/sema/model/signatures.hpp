#pragma once

#include <string>
#include <vector>

#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// `(Planet to, int speed)`.
std::string parameterList(const Model& model, const std::vector<RoutineParameter>& parameters);
/// How a function, method or command is declared: `int damage(Ship target)`.
std::string signatureOf(const Model& model, const Routine& routine);
/// How any symbol is declared: `stat int power`, `class Ship`, `N Math::abs(N x)`.
std::string signatureOf(const Model& model, const Symbol& symbol);

/// The scope of the built-in methods or the fields of a type that is no object's, or `kNone`.
ScopeId memberScopeOf(const Model& model, TypeId type);
/// What can follow `.` after a value of a type.
std::vector<SymbolId> membersOf(const Model& model, TypeId type);

}  // namespace pbml::sema
