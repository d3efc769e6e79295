#include "host/engine/rules/vocabulary.hpp"

#include <algorithm>

#include "core/debug/assert.hpp"
#include "core/library/natives.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/rules/requests.hpp"

namespace pbml::host {
namespace {

FieldId findNameField(const Program& program, const Class& type) {
  const FieldId field = type.findField("name");
  if (field == kNone) return kNone;
  const TypeKind kind = program.types[type.fields[field].type].kind;
  return kind == TypeKind::String || kind == TypeKind::Enum ? field : kNone;
}

bool calls(const Program& program, Native native) {
  const auto isCall = [&](const Instruction& each) {
    return each.opcode == Opcode::CallNative && each.first == static_cast<uint32_t>(native);
  };
  return std::ranges::any_of(program.functions,
                             [&](const Function& function) { return std::ranges::any_of(function.code, isCall); });
}

}  // namespace

void WordList::add(const std::string& word) {
  byKey_.emplace(keyOf(word), words_.size());
  words_.push_back(word);
}

std::optional<size_t> WordList::find(std::string_view word) const {
  if (byKey_.empty()) return std::nullopt;
  const auto matches = byKey_.equal_range(keyOf(word));
  if (matches.first == matches.second) return std::nullopt;
  const auto exact =
      std::find_if(matches.first, matches.second, [&](const auto& match) { return words_[match.second] == word; });
  return (exact == matches.second ? matches.first : exact)->second;
}

Vocabulary::Vocabulary(const Program& program) : program_(program) {
  for (const Phase& phase : program.phases) {
    stepRanges_.push_back({phase.name, phase.firstStep, phase.endStep});
    for (StepId step = phase.firstStep; step < phase.endStep; ++step) {
      if (program.steps[step].name != phase.name) stepRanges_.push_back({program.steps[step].name, step, step + 1});
    }
  }
  for (const StepRange& range : stepRanges_) stepNames_.add(range.name);
  for (const Enum& enumeration : program.enums) {
    WordList& values = enumValues_.emplace_back();
    for (const std::string& value : enumeration.values) values.add(value);
  }
  for (ClassId type = 0; type < program.classes.size(); ++type) {
    nameFields_.push_back(findNameField(program, program.classes[type]));
    addRoutes(type);
    for (const Command& question : program.classes[type].questions) {
      if (!questions_.find(question.name)) questions_.add(question.name);
    }
  }
  for (const HookInfo& row : kHooks)
    hooks_.at(static_cast<size_t>(row.hook)) =
        program.classes[row.owner == "World" ? kWorldClass : kPlayerClass].findHook(row.hook);
  hasAliases_ = calls(program, Native::gameAlias);
  countsMissedTurns_ = calls(program, Native::gameMissedTurns);
  hasPlainSight_ =
      !program.hidesIds() && program.masks.empty() && std::ranges::none_of(program.classes, [](const Class& type) {
        const FieldId name = type.findField("name");
        return type.hasRemembered() || (name != kNone && type.fields[name].kind == FieldKind::Stat);
      });
  hasPriority_ = std::ranges::any_of(program.steps, &Step::priority);
  hasStepCommands_ = std::ranges::any_of(verbs_, [](const auto& entry) { return entry.second.forSteps; });
}

void Vocabulary::addRoutes(ClassId type) {
  const auto addRoute = [&](const Command& command, FieldId device) {
    Verb& verb = verbs_[keyOf(command.name)];
    if (!command.formerName.empty()) renamedVerbs_.emplace(keyOf(command.formerName), keyOf(command.name));
    if (verb.name.empty()) {
      verb.name = command.name;
      verb.routes.resize(program_.classes.size());
    }
    std::vector<Route>& routes = verb.routes[type];
    if (routes.empty()) verb.classes.push_back(type);
    const bool beatenByOwn = device != kNone && !routes.empty() && routes.front().device == kNone;
    if (!beatenByOwn) routes.push_back({&command, device});
    (command.step == kNone ? verb.forPriority : verb.forSteps) = true;
    if (command.step != kNone) vm::insertSorted(verb.steps, command.step);
  };
  for (const Command& command : program_.classes[type].commands) addRoute(command, kNone);
  for (const Device& device : program_.classes[type].devices) {
    deviceNames_.add(program_.classes[type].fields[device.field].name);
    for (const Command& command : program_.classes[device.type].commands) addRoute(command, device.field);
  }
}

const Method* Vocabulary::hook(Hook hook) const {
  PBML_ASSERT(!info(hook).owner.empty(), "The host calls only the hooks of the world and the players.");
  return hooks_.at(static_cast<size_t>(hook));
}

const Verb* Vocabulary::findVerb(std::string_view word) const {
  const std::string key = keyOf(word);
  if (const auto found = verbs_.find(key); found != verbs_.end()) return &found->second;
  const auto renamed = renamedVerbs_.find(key);
  return renamed == renamedVerbs_.end() ? nullptr : &verbs_.at(renamed->second);
}

bool Vocabulary::isAnswer(std::string_view line) const {
  if (!hasQuestions() || !questions_.find(Words(line).nextBare())) return false;
  const size_t colon = findSubjectColon(line);
  return colon == std::string_view::npos || findVerb(Words(line.substr(colon + 1)).nextBare()) == nullptr;
}

const StepRange* Vocabulary::findSteps(std::string_view word) const {
  const std::optional<size_t> index = stepNames_.find(word);
  return index ? &stepRanges_[*index] : nullptr;
}

const Device* Vocabulary::findDevice(ClassId type, std::string_view word) const {
  const Class& parent = program_.classes[type];
  const std::string key = keyOf(word);
  const auto found = std::ranges::find_if(
      parent.devices, [&](const Device& device) { return hasKey(parent.fields[device.field].name, key); });
  return found == parent.devices.end() ? nullptr : &*found;
}

}  // namespace pbml::host
