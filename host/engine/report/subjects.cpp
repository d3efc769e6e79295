#include "host/engine/report/subjects.hpp"

#include <map>
#include <string>
#include <unordered_map>

#include "host/engine/orders/words.hpp"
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
  return shown;
}

ShownCommand showCommand(const vm::Image& image, const Class& type, const Command& command) {
  ShownCommand shown{command.name,
                     type.name,
                     command.step == kNone ? "priority" : image.program().steps[command.step].name,
                     command.state == kNone ? "" : type.fields[type.states[command.state].field].name,
                     command.doc,
                     {}};
  for (const Parameter& parameter : command.parameters) shown.parameters.push_back(showParameter(image, parameter));
  return shown;
}

/// Whether the name, written before a colon, means this object and no other.
bool servesAsSubject(const ShownObject& object) {
  const std::string& name = object.name;
  return !name.empty() && !object.hasNamesake && name.find_first_of(":.\",") == std::string::npos &&
         cleanLine(name) == name && !parseCount(name) && keywordOf(name) != Keyword::Repeat;
}

std::string addressOf(const Report& report, const ShownObject& object) {
  if (servesAsSubject(object)) return object.name;
  if (const ShownObject* parent = object.parent ? report.find(*object.parent) : nullptr) {
    for (const ShownAttribute& attribute : parent->attributes) {
      if (attribute.isDevice && attribute.value.integer == object.id) {
        return (servesAsSubject(*parent) ? parent->name : std::to_string(parent->id)) + '.' + attribute.name;
      }
    }
  }
  return std::to_string(object.id);
}

}  // namespace

void markNamesakes(Report& report) {
  std::unordered_map<std::string, ShownObject*> firstCalled;
  for (ShownObject& object : report.objects) {
    if (object.name.empty()) continue;
    const auto first = firstCalled.try_emplace(keyOf(object.name), &object);
    if (!first.second) object.hasNamesake = first.first->second->hasNamesake = true;
  }
}

void listSubjects(const Rules& rules, Report& report) {
  struct Listing {
    const Class* type;
    std::vector<size_t> commands;
  };
  std::map<std::string, Listing> listings;
  for (const Class& type : rules.program().classes) {
    if (!type.commands.empty()) listings[type.name].type = &type;
  }
  for (const ShownObject& object : report.objects) {
    const bool isPlayer = object.id == report.playerId;
    const auto found = isPlayer || object.owner == report.playerId ? listings.find(object.className) : listings.end();
    if (found == listings.end()) continue;
    Listing& listing = found->second;
    for (size_t index = listing.commands.size(); index < listing.type->commands.size(); ++index) {
      listing.commands.push_back(report.commands.size());
      report.commands.push_back(showCommand(rules.image(), *listing.type, listing.type->commands[index]));
    }
    report.subjects.push_back({object.id, isPlayer ? "" : addressOf(report, object), listing.commands});
  }
}

}  // namespace pbml::host
