#include "host/engine/report/subjects.hpp"

#include <map>
#include <string>

#include <fmt/format.h>
#include <span>
#include "host/engine/choices/order_builder.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/session.hpp"
#include "vm/choices/terms.hpp"
#include "vm/world/text.hpp"

namespace pbml::host {
namespace {

ShownParameter showParameter(const vm::Image& image, const Parameter& parameter) {
  const Program& program = image.program();
  const auto textOf = [&](ConstantId constant) -> std::string {
    if (constant == kNone) return {};
    return vm::valueText(program, image.layout(), program.constants[constant].type, image.constant(constant));
  };
  const bool isList = program.types[parameter.type].kind == TypeKind::List;
  const TypeId item = isList ? program.types[parameter.type].element : parameter.type;
  ShownParameter shown{parameter.name, program.typeName(item), isList};
  if (program.types[item].kind == TypeKind::Enum) shown.choices = program.enums[program.types[item].declaration].values;
  shown.lowest = textOf(parameter.lowest);
  shown.highest = textOf(parameter.highest);
  if (parameter.fallback != kNone) shown.fallback = textOf(parameter.fallback);
  shown.hasDomain = parameter.domain != kNone;
  return shown;
}

/// Whether the name, written before a colon, means this object and no other.
bool servesAsSubject(const ShownObject& object) {
  const std::string_view name = object.name;
  return !name.empty() && !object.hasNamesake && name.find_first_of(":.\",") == std::string::npos &&
         cleanLine(name) == name && !parseCount(name) && keywordOf(name) != Keyword::Repeat;
}

std::string addressOf(const Report& report, const ShownObject& object) {
  if (servesAsSubject(object)) return std::string(object.name);
  if (const ShownObject* parent = object.parent ? report.find(*object.parent) : nullptr) {
    for (const ShownAttribute& attribute : parent->attributes) {
      if (attribute.holdsDevice(object.id)) {
        const std::string holder = servesAsSubject(*parent) ? std::string(parent->name) : std::to_string(parent->id);
        return holder + '.' + std::string(attribute.name);
      }
    }
  }
  return std::to_string(object.id);
}

}  // namespace

ShownCommand showCommand(const vm::Image& image, const Class& type, const Command& command) {
  ShownCommand shown{command.name,
                     type.name,
                     command.isQuestion()    ? "question"
                     : command.step == kNone ? "priority"
                                             : image.program().steps[command.step].name,
                     command.state == kNone ? "" : type.fields[type.states[command.state].field].name,
                     command.doc,
                     {}};
  for (const Parameter& parameter : std::span(command.parameters).subspan(command.filled))
    shown.parameters.push_back(showParameter(image, parameter));
  return shown;
}

std::optional<ShownQuestion> showQuestion(Session& session, SeatId seat) {
  constexpr int64_t kMostChoicesShown = 100;
  vm::Game& game = session.game();
  const vm::Ref player = session.player(seat);
  if (!std::ranges::binary_search(game.progress().awaitedAnswers, player)) return std::nullopt;
  OrderBuilder builder;
  session.openBuilder(builder, seat);
  if (builder.offers().empty()) return std::nullopt;
  const Offer offer = builder.offers().front();
  ShownQuestion shown{showCommand(game.image(), game.world().declarationOf(offer.subject), *offer.command)};
  // The player may not know what it is that asks.
  shown.command.className = "Player";
  shown.command.state.clear();
  const vm::Draft& draft = builder.begin(offer);
  if (draft.complete()) return shown;
  const TypeId type = vm::itemTypeOf(game.program(), draft.parameter());
  for (int64_t index = 0; index < std::min(draft.choiceCount(), kMostChoicesShown); ++index)
    shown.choices.push_back(game.trials().labelOf(player, type, draft.choice(index)));
  if (draft.choiceCount() > kMostChoicesShown)
    shown.choices.push_back(fmt::format("{} more", draft.choiceCount() - kMostChoicesShown));
  if (draft.isAtList()) shown.count = {draft.domain().leastCount, draft.domain().mostCount};
  return shown;
}

void listSubjects(const Rules& rules, Report& report) {
  struct CommandsOfClass {
    const Class* type;
    std::vector<size_t> commands;
  };
  std::map<std::string_view, CommandsOfClass> classes;
  for (const Class& type : rules.program().classes) {
    if (!type.commands.empty()) classes[type.name].type = &type;
  }
  for (const ShownObject& object : report.objects) {
    const bool isPlayer = object.id == report.playerId;
    const auto found = isPlayer || object.owner == report.playerId ? classes.find(object.className) : classes.end();
    if (found == classes.end()) continue;
    CommandsOfClass& offered = found->second;
    for (size_t index = offered.commands.size(); index < offered.type->commands.size(); ++index) {
      offered.commands.push_back(report.commands.size());
      report.commands.push_back(showCommand(rules.image(), *offered.type, offered.type->commands[index]));
    }
    report.subjects.push_back({object.id, isPlayer ? "" : addressOf(report, object), offered.commands});
  }
}

}  // namespace pbml::host
