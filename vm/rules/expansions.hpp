#pragma once

#include <vector>

#include "vm/interp/machine.hpp"
#include "vm/rules/referrers.hpp"

namespace pbml::vm {

/// Keeps the expansions of effects up to date (see `vm/world/effect_expansion.hpp`). It watches what their lists and
/// keys read, as `States` watches conditions.
///
/// This is only a cache, and nobody may ever read the stat. So code that fails here, or takes long, is no error: its
/// effect is left unexpanded, and whoever reads the stat runs the code.
class Expansions : NotCopied<StateLink> {
 public:
  explicit Expansions(GameState& state)
      : NotCopied(state), referrers_(state.linked.conditions.size() - state.linked.firstExpansion) {}

  void refresh(Machine& machine);

 private:
  void expand(Machine& machine, const EffectPlan& plan, Ref source);
  Local keysOf(Machine& machine, const EffectPlan& plan, Ref source, Slot items) const;
  void traceItems(const EffectPlan& plan, Ref source, Slot items) const;
  void keep(ColumnId column, Ref source, Local list);

  std::vector<Referrers> referrers_;
};

}  // namespace pbml::vm
