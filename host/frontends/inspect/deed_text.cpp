#include "host/frontends/inspect/deed_text.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include "core/text/terminal_text.hpp"
#include "vm/schedule/trials.hpp"
#include "vm/world/text.hpp"

namespace pbml::host {

std::string shortValueText(const vm::World& world, TypeId type, vm::Slot value) {
  constexpr size_t kLongestValue = 200;
  const std::string text = abbreviate(vm::valueText(world.program(), world.layout(), type, value), kLongestValue);
  return type == kStringType ? '"' + text + '"' : text;
}

std::string writeAsCode(const vm::World& world, const vm::WriteInfo& write, std::string_view holder) {
  const Field& field = world.declarationOf(write.object).fields[write.field];
  const std::string place =
      fmt::format("{}{}{}", holder, field.name, vm::pathText(world.program(), world.layout(), field.type, write.path));
  const std::string value = shortValueText(world, write.valueType, write.value);
  if (write.immediate) return fmt::format("{} = {}", place, value);
  switch (write.kind) {
    case WriteKind::Set: return fmt::format("set {} to {}", place, value);
    case WriteKind::IncBy: return fmt::format("inc {} by {}", place, value);
    case WriteKind::DecBy: return fmt::format("dec {} by {}", place, value);
    case WriteKind::IncTo: return fmt::format("inc {} to {}", place, value);
    case WriteKind::DecTo: return fmt::format("dec {} to {}", place, value);
    case WriteKind::Remove: return fmt::format("remove {} from {}", value, place);
    case WriteKind::Add: return fmt::format("add {} to {}", value, place);
  }
  return {};
}

std::string momentText(const vm::Game& game) {
  const vm::Progress& progress = game.progress();
  if (progress.step == kNone && progress.turn != 0 && game.comingMoment().turn == progress.turn)
    return fmt::format("start of turn {}", progress.turn);
  if (progress.step == kNone) return progress.turn == 0 ? "set-up" : fmt::format("after turn {}", progress.turn);
  return fmt::format("turn {}, {}, round {}", progress.turn, game.program().steps[progress.step].name, progress.round);
}

bool isNamedInCode(const Field& field) {
  return field.kind != FieldKind::Trigger && std::ranges::all_of(field.name, [](unsigned char letter) {
           return letter == '_' || letter > 0x7F || std::isalnum(letter) != 0;
         });
}

std::string withPlace(const Program& program, const std::string& text, Span span) {
  return span.valid() ? fmt::format("{}  [{}]", text, program.sources.describe(span)) : text;
}

std::string actorText(const vm::World& world, const vm::ActorInfo& actor) {
  std::string who = actor.self == vm::kNull ? "" : world.describe(actor.self) + " in ";
  if (actor.function != kNone) who += world.program().functions[actor.function].name;
  if (actor.player != vm::kNull) who += fmt::format(" (order {} of {})", actor.orderLine, world.describe(actor.player));
  return who;
}

}  // namespace pbml::host
