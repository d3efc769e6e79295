#include "host/engine/snapshot/questions.hpp"

#include <fmt/format.h>
#include <algorithm>

#include <span>
#include "host/engine/snapshot/dump_parser.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/json_values.hpp"
#include "host/engine/snapshot/value_writer.hpp"

namespace pbml::snapshot {

namespace {

/// Where the class's `instead` listeners to an event stand among all its listeners.
std::vector<uint32_t> replacersOf(const Class& declaration, EventId event) {
  std::vector<uint32_t> places;
  for (uint32_t place = 0; place < declaration.listeners.size(); ++place) {
    if (declaration.listeners[place].instead && declaration.listeners[place].event == event) places.push_back(place);
  }
  return places;
}

ReplacementRecord recordReplacement(const vm::World& world, const vm::Origin& link) {
  const Program& program = world.program();
  ReplacementRecord record{{}, program.events[link.event].name, 0, program.rangeName(link.range), {}};
  if (world.isLive(link.anchor)) record.anchor = world.idOf(link.anchor);
  if (link.listener == kNone || !world.isLive(link.replacer)) return record;
  record.replacer = world.idOf(link.replacer);
  const std::vector<uint32_t> places = replacersOf(world.declarationOf(link.replacer), link.event);
  record.ordinal = std::ranges::find(places, link.listener) - places.begin();
  return record;
}

/// A link whose event or range the rules no longer have is left out.
std::shared_ptr<const vm::Origin> resolveOrigin(std::span<const ReplacementRecord> records, const vm::World& world,
                                                const ObjectIndex& objects) {
  if (records.size() >= vm::Origin::kLongestChain) throw BadState("questions: one comes from too many replacements");
  const Program& program = world.program();
  std::shared_ptr<const vm::Origin> latest;
  for (const ReplacementRecord& record : records) {
    const auto event = std::ranges::find_if(
        program.events, [&](const Event& each) { return !each.isQuestion && each.name == record.event; });
    const auto range =
        std::ranges::find(program.ranges, record.range, [&](const Range& each) { return program.rangeName(each); });
    if (event == program.events.end() || range == program.ranges.end()) continue;
    const auto link = std::make_shared<vm::Origin>();
    link->earlier = latest;
    link->length = latest ? latest->length + 1 : 1;
    link->event = static_cast<EventId>(event - program.events.begin());
    link->range = *range;
    if (record.anchor) link->anchor = objects.find(*record.anchor);
    if (record.replacer) link->replacer = objects.find(*record.replacer);
    if (link->replacer != vm::kNull) {
      const std::vector<uint32_t> places = replacersOf(world.declarationOf(link->replacer), link->event);
      if (record.ordinal >= 0 && record.ordinal < std::ssize(places))
        link->listener = places[static_cast<size_t>(record.ordinal)];
    }
    latest = link;
  }
  return latest;
}

/// Throws `BadState` if they do not fit.
std::vector<vm::Value> resolveArguments(const QuestionRecord& record, const Command& command,
                                        const JsonValues& values) {
  std::vector<vm::Value> arguments;
  const auto read = [&](const JsonView& list) {
    if (list.size() != command.filled || list.at(0).isNull()) list.fail("`ask` gives it another number of arguments");
    for (size_t index = 0; index < command.filled; ++index)
      arguments.push_back(values.read(list.at(index), command.parameters[index].type));
  };
  parseDump(record.arguments, read, read);
  return arguments;
}

}  // namespace

QuestionRecord recordQuestion(const vm::World& world, const vm::Question& question) {
  QuestionRecord record{world.idOf(question.subject), question.command->name, {}, {}};
  JsonWriter json(record.arguments, JsonLayout::Compact);
  json.list([&] {
    for (size_t index = 0; index < question.arguments.size(); ++index)
      writeValue(json, world,
                 {world.program(), question.command->parameters[index].type, question.arguments[index].slot()});
  });
  for (const vm::Origin* link = question.origin.get(); link != nullptr; link = link->earlier.get())
    record.replacements.push_back(recordReplacement(world, *link));
  std::ranges::reverse(record.replacements);
  return record;
}

std::optional<vm::Question> resolveQuestion(const QuestionRecord& record, const vm::Image& image,
                                            const vm::World& world, const ObjectIndex& objects, Losses& losses) {
  const vm::Ref subject = objects.find(record.object);
  if (subject == vm::kNull) return std::nullopt;
  const Class& declaration = world.declarationOf(subject);
  const std::string name = fmt::format("{}.{}", declaration.name, record.command);
  auto command = std::ranges::find(declaration.questions, record.command, &Command::name);
  if (command == declaration.questions.end())
    command = std::ranges::find(declaration.questions, record.command, &Command::formerName);
  if (command == declaration.questions.end()) {
    losses.note(name, "the question is gone, but has yet to be answered");
    return std::nullopt;
  }
  std::shared_ptr<const vm::Origin> origin = resolveOrigin(record.replacements, world, objects);
  try {
    return vm::Question{subject, &*command, resolveArguments(record, *command, JsonValues(image, objects)),
                        std::move(origin)};
  } catch (const BadState& misfit) {
    losses.note(
        name, fmt::format("the question has yet to be answered, but its arguments no longer fit ({})", misfit.what()));
    return std::nullopt;
  }
}

}  // namespace pbml::snapshot
