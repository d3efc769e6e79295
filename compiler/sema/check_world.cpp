#include "compiler/sema/check_world.hpp"

#include <algorithm>

#include "compiler/sema/bodies/bodies.hpp"
#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/lints/lints.hpp"
#include "compiler/sema/merge/merge.hpp"

namespace pbml::sema {
namespace {

void declareAll(Model& model, WorldFiles& files, const ParsedWorld& parsed) {
  model.program.sources = parsed.sources;
  model.files = parsed.files;
  model.incomplete =
      std::any_of(model.files.begin(), model.files.end(), [](const auto& file) { return file->incomplete; });
  model.hasPhaseCalledQuestion =
      std::ranges::any_of(parsed.phases.lines, [](const PhasesLine& line) { return line.phase == "question"; });
  loadStandardFiles(model);
  declareObjectTypes(model);
  declareBuiltins(model);
  declareGlobals(model, files);
  declareMembers(model);
  declareSchedule(model, parsed.phases);
}

void mergeAll(Model& model) {
  traceLineages(model);
  // Backward, so that behaviors come before the classes, which add to what is known of them.
  for (auto type = static_cast<ObjectTypeId>(model.objects.size()); type-- > 0;) {
    mergeAttributes(model, type);
    mergeMethods(model, type);
  }
  resolveEffects(model);
  resolveDevices(model);
  checkListeners(model);
}

void lintAll(Model& model, const CallGraph& calls, bool hasErrors) {
  lintStaleReads(model, calls);
  lintDoubleSpends(model, calls);
  lintStuckWhens(model, calls);
  lintMissingVotes(model, calls);
  lintHiddenInViews(model, calls);
  lintUselessCode(model);
  if (!hasErrors) lintUnusedNames(model);
}

}  // namespace

std::shared_ptr<const Model> checkWorld(WorldFiles& files, const ParsedWorld& parsed, bool indexed,
                                        const Debugging* debugging) {
  const auto model = std::make_shared<Model>(indexed);
  if (debugging != nullptr) model->debugging = *debugging;
  declareAll(*model, files, parsed);
  mergeAll(*model);
  checkBodies(*model, files);
  checkCommands(*model);
  const CallGraph calls(*model);
  markForeseeableCommands(*model, calls);
  checkPurity(*model, calls);
  checkConstantCycles(*model, calls);
  // The lints would take what a debugger adds for the designer's own code.
  if (debugging == nullptr) lintAll(*model, calls, model->report.errorCount() > 0 || !parsed.diagnostics().empty());
  return model;
}

}  // namespace pbml::sema
