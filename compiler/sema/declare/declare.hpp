#pragma once

#include <vector>

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"
#include "compiler/syntax/phases_file.hpp"

// The first pass: every declaration gets its symbol and its types, and every piece of code its routine.
// The steps are listed in the order in which they run.

namespace pbml::sema {

/// Parses the libraries written in PbML that the world names, and adds them to the model's files.
void loadStandardFiles(Model& model);
/// Gathers the parts of each class and behavior, and numbers them in canonical order.
void declareObjectTypes(Model& model);
/// The native libraries, the intrinsics and the library's structs.
void declareBuiltins(Model& model);
/// All else that stands at top level.
void declareGlobals(Model& model, WorldFiles& files);
/// What the parts of each class and behavior declare.
void declareMembers(Model& model);
/// Lays out the steps of a turn, and finds that of each handler and command.
void declareSchedule(Model& model, const PhasesFile& phases);

// What the steps share.

/// A struct without fields as yet.
SymbolId declareStruct(Model& model, ScopeId scope, const ast::Name& name, std::string_view doc);
/// Gives each struct its zero value, and reports those that contain themselves.
void finishStructs(Model& model);
std::vector<RoutineParameter> resolveParameters(Model& model, const Home& home,
                                                const std::vector<ast::Parameter>& parameters, bool ofCommand = false);
/// A function, method, handler or command, whose symbol the caller declares.
Symbol addFunction(Model& model, const Home& home, std::string name, const ast::Decl& decl);
/// Gives a command's bounds, defaults, guard, domains and counts their routines.
void declareCommand(Model& model, Routine& command);
/// Makes a constant an option.
void declareOption(Model& model, const Home& home, const ast::Const& syntax, const std::string& name,
                   ConstantId constant);
/// Call once all options are declared.
void declareTest(Model& model, const ast::Test& syntax);

/// Reports a name that is no phase of the phases file.
void requirePhase(Model& model, const ast::Name& name);

inline Home homeOfFile(const Model& model, size_t file) { return {.standard = file >= model.firstStandardFile}; }
inline ScopeId scopeOf(const Home& home) {
  if (home.library != kNone) return home.library;
  return home.standard ? kStandardScope : kWorldScope;
}

}  // namespace pbml::sema
