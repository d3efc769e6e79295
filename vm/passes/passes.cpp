#include "vm/passes/passes.hpp"

#include "core/debug/assert.hpp"
#include "vm/ir/build.hpp"
#include "vm/ir/counts.hpp"
#include "vm/ir/ownership.hpp"

namespace pbml::vm {

ir::Code prepareCode(const Linked& linked, FunctionId function) {
  const bool optimize = linked.options.optimize;
  ir::Code code = ir::build(linked.program, linked.program.functions[function]);
  resolveLayout(linked, code);
  if (optimize) {
    specialize(linked, code);
    propagateAndFold(code);
    simplify(code);
  }
  ir::OwnershipOptions ownership{.mayBorrow = optimize};
  if (linked.routines[function].reach.drivesGame) {
    ownership.needsScrubbing = [&](TypeId type) { return !linked.referents[type].empty(); };
  }
  ir::placeCounts(code, ownership);
  if (optimize) fuseNeighbours(code);
  PBML_ASSERT(!ir::findMiscount(code), "The counts balance on every path.");
  return code;
}

}  // namespace pbml::vm
