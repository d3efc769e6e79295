#include "host/engine/orders/gist.hpp"

#include <algorithm>

#include "core/text/format_float.hpp"
#include "vm/choices/terms.hpp"
#include "vm/schedule/trials.hpp"
#include "vm/value/list.hpp"
#include "vm/value/view.hpp"

namespace pbml::host {

Gist gistOf(vm::Game& game, vm::Ref player, const vm::Order& order) {
  const Program& program = game.program();
  const vm::World& world = game.world();
  const vm::Reading& reading = order.readings.front();
  const Command& command = *reading.command;
  Gist gist{command.name};

  const auto add = [&](const std::string& parameter, TypeId type, vm::Slot value) {
    const TypeKind kind = program.types[type].kind;
    if (kind == TypeKind::Float) return gist.parts.push_back({parameter, formatFloat(vm::asFloat(value))});
    if (kind != TypeKind::Object) return gist.parts.push_back({parameter, game.trials().labelOf(player, type, value)});
    const bool isNamed = value != vm::kNull && world.isLive(value) &&
                         (order.verdict == vm::Verdict::Accepted || game.sees(player, value));
    if (!isNamed) return gist.parts.push_back({parameter, "?"});
    gist.parts.push_back({parameter, game.trials().labelOf(player, type, value), world.numberOf(value)});
  };

  const auto own = std::ranges::find_if(
      *reading.subjects, [&](vm::Ref subject) { return world.isLive(subject) && world.ownerOf(subject) == player; });
  if (!command.isQuestion() && own != reading.subjects->end() && *own != player) add("", kAnyObjectType, *own);
  for (size_t index = command.filled; index < std::min<size_t>(reading.arguments.size(), reading.firstOmitted);
       ++index) {
    const Parameter& parameter = command.parameters[index];
    const vm::Slot value = reading.arguments[index].slot();
    if (program.types[parameter.type].kind != TypeKind::List) {
      add(parameter.name, parameter.type, value);
      continue;
    }
    for (const vm::Slot item : vm::itemsOf(value)) add(parameter.name, vm::itemTypeOf(program, parameter), item);
  }
  return gist;
}

}  // namespace pbml::host
