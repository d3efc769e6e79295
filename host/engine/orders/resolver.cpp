#include "host/engine/orders/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include <fmt/format.h>
#include "core/text/nearest_name.hpp"
#include "host/engine/names/arguments.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::host {
namespace {

bool playerHas(const Verb* verb) { return verb != nullptr && !verb->routes[kPlayerClass].empty(); }

vm::Ref deviceOf(const vm::World& world, vm::Ref object, FieldId device) {
  return object == vm::kNull || device == kNone ? object : world.stored(object, device);
}

}  // namespace

Sentence Resolver::parse(std::string_view line) {
  const size_t colon = findSubjectColon(line);
  if (colon == std::string_view::npos) return parseWithoutSubject(line);
  if (playerHas(vocabulary_.findVerb(Words(line).nextBare()))) {
    // `say note: move on` has a colon too. It ends a subject only if there is such an object.
    const Verb* verb = vocabulary_.findVerb(Words(line.substr(colon + 1)).nextBare());
    if (verb == nullptr || findSubjects(trimSpaces(line.substr(0, colon)), *verb).objects.empty()) {
      return parseWithoutSubject(line);
    }
  }
  return parseWithSubject(line, colon);
}

Sentence Resolver::parse(OrderRecord& record) {
  if (!record.standing) return parse(record.order());
  Sentence sentence = parseStanding(record);
  sentence.boundNames = &record.boundNames;
  return sentence;
}

Sentence Resolver::parseStanding(const OrderRecord& record) {
  const std::string_view line = record.order();
  const size_t colon = findSubjectColon(line);
  if (!record.subject || colon == std::string_view::npos) return parseWithoutSubject(line);
  Sentence sentence = parseWithSubject(line, colon);
  if (!record.openToNamesakes) sentence.kept = record.subject;
  return sentence;
}

Sentence Resolver::parseWithSubject(std::string_view line, size_t colon) const {
  Words words(line.substr(colon + 1));
  const std::string_view verbWord = words.nextBare();
  const Sentence sentence{trimSpaces(line.substr(0, colon)), vocabulary_.findVerb(verbWord), words.remaining()};
  if (sentence.subject.empty()) throw Refusal("an object's name or number must stand before the colon");
  if (verbWord.empty()) throw Refusal("a command must follow the colon");
  if (sentence.verb != nullptr) return sentence;
  if (hasKey(verbWord, "repeat")) {
    throw Refusal("`repeat` comes first on its line" +
                  suggestion(fmt::format("repeat {}: {}", sentence.subject, sentence.arguments)));
  }
  if (hasKey(verbWord, "cancel"))
    throw Refusal("`cancel` comes first on its line" + suggestion(fmt::format("cancel {}", sentence.subject)));
  refuseVerb(verbWord, false);
}

Sentence Resolver::parseWithoutSubject(std::string_view line) {
  Words words(line);
  const std::string_view verbWord = words.nextBare();
  const Verb* verb = vocabulary_.findVerb(verbWord);
  // Any other line that begins so has been filed as an answer.
  if (vocabulary_.questions().find(verbWord)) throw Refusal("an answer cannot be a standing order");
  if (playerHas(verb)) return {{}, verb, words.remaining()};
  if (verb != nullptr) {
    throw Refusal(fmt::format("say which object is to do it, as in `NAME: {}`", verb->name));
  }
  const std::string_view secondWord = Words(words).nextBare();
  if (const Verb* joined = vocabulary_.findVerb(fmt::format("{}{}", verbWord, secondWord)); playerHas(joined)) {
    throw Refusal(fmt::format("there is no command {}{}", echo(verbWord), suggestion(joined->name)));
  }
  const Verb* second = vocabulary_.findVerb(secondWord);
  if (second != nullptr && !findSubjects(verbWord, *second).objects.empty()) {
    throw Refusal(fmt::format("there is no command {}{}", echo(verbWord),
                              suggestion(fmt::format("{}: {}", verbWord, words.remaining()))));
  }
  refuseVerb(verbWord, true);
}

void Resolver::refuseVerb(std::string_view word, bool ofPlayer) const {
  if (vocabulary_.questions().find(word))
    throw Refusal(fmt::format("{} is a question: answer it without naming an object", echo(word)));
  NearestName search(word);
  for (const auto& entry : vocabulary_.verbs()) search.consider(entry.second.name);
  if (ofPlayer) {
    for (const std::string_view keyword : kOrderKeywords) search.consider(keyword);
    for (const std::string& question : vocabulary_.questions().words()) search.consider(question);
  }
  throw Refusal(fmt::format("there is no command {}{}", echo(word), suggestion(search.best())));
}

Address Resolver::split(std::string_view subject, bool isName) const {
  if (subject.starts_with('"')) {
    Words words(subject);
    const Word name = words.next();
    return {name, words.remaining()};
  }
  size_t end = subject.size();
  while (!isName && end > 0) {
    const size_t dot = subject.rfind('.', end - 1);
    if (dot == std::string_view::npos || !vocabulary_.deviceNames().find(subject.substr(dot + 1, end - dot - 1))) {
      break;
    }
    end = dot;
  }
  return {{trimSpaces(subject.substr(0, end))}, subject.substr(end)};
}

Resolver::Subjects Resolver::findSubjects(std::string_view subject, const Verb& verb) {
  const Address address = split(subject);
  if (!address.path.empty()) {
    const std::span<const Listed> parents = objectsCalled(address.name);
    if (!parents.empty() || subject.starts_with('"')) return {parents, address.path};
  }
  return {finder_.find(split(subject, true).name, verb.classes), {}};
}

Listed Resolver::follow(Listed object, std::string_view path) const {
  while (!path.empty()) {
    const size_t end = std::min(path.find('.', 1), path.size());
    const Device* device = path.front() == '.' && object.mask == nullptr
                               ? vocabulary_.findDevice(object.type, path.substr(1, end - 1))
                               : nullptr;
    if (device == nullptr) return {};
    object = {object.id, device->type, deviceOf(game_.world(), object.object, device->field)};
    path.remove_prefix(end);
  }
  return object;
}

// What is gone stays in its reading, as null, so that the answer does not tell what the player may not see.
Resolver::Targets Resolver::targetsAmong(Subjects subjects, const Verb& verb) const {
  std::vector<std::pair<const Command*, std::vector<vm::Ref>>> groups;
  for (const Listed& named : subjects.objects) {
    const Listed subject = follow(named, subjects.path);
    if (subject.type == kNone || subject.mask != nullptr) continue;
    for (const Route& route : verb.routes[subject.type]) {
      auto group = std::ranges::find_if(groups, [&](const auto& other) { return other.first == route.command; });
      if (group == groups.end()) group = groups.insert(group, {route.command, {}});
      group->second.push_back(deviceOf(game_.world(), subject.object, route.device));
    }
  }
  Targets found;
  for (auto& group : groups) {
    std::ranges::sort(group.second);
    group.second.erase(std::unique(group.second.begin(), group.second.end()), group.second.end());
    found.push_back({group.first, std::make_shared<std::vector<vm::Ref>>(std::move(group.second)), {}});
  }
  return found;
}

Resolver::Targets Resolver::targetsOfPlayer(const Verb& verb) {
  const std::vector<Route>& routes = verb.routes[kPlayerClass];
  if (routes.front().device != kNone) {
    const Listed player{game_.world().numberOf(sender_.player), kPlayerClass, sender_.player};
    return targetsAmong({{&player, 1}, {}}, verb);
  }
  Targets found;
  found.reserve(routes.size());
  for (const Route& route : routes) found.push_back({route.command, sender_.alone, {}});
  return found;
}

Resolver::Targets Resolver::targetsOfKept(const Sentence& sentence) {
  Targets found;
  if (const std::optional<Listed> kept = finder_.withId(*sentence.kept)) {
    found = targetsAmong({{&*kept, 1}, split(sentence.subject).path}, *sentence.verb);
    if (found.empty()) found = targetsAmong({{&*kept, 1}, {}}, *sentence.verb);
  }
  if (found.empty()) throw Refusal(fmt::format("{} can no longer be given this order", echo(sentence.subject)));
  return found;
}

Resolver::Targets Resolver::targets(const Sentence& sentence) {
  if (sentence.subject.empty()) return targetsOfPlayer(*sentence.verb);
  if (sentence.kept) return targetsOfKept(sentence);
  const Subjects named = findSubjects(sentence.subject, *sentence.verb);
  Targets single;
  Targets& found = named.objects.size() > 1 ? known_[{sentence.verb, keyOf(sentence.subject)}] : single;
  if (found.empty()) found = targetsAmong(named, *sentence.verb);
  if (found.empty()) refuseSubject(sentence);
  return found;
}

void Resolver::refuseSubject(const Sentence& sentence) {
  const Address address = split(sentence.subject);
  const std::string_view name = address.name.text;
  const std::span<const Listed> named = objectsCalled(address.name);
  if (!named.empty()) {
    if (named.front().mask != nullptr) throw Refusal(fmt::format("{} is not yours to order", echo(name)));
    if (follow(named.front(), address.path).type == kNone) {
      throw Refusal(fmt::format("{} has no device {}", echo(name), echo(address.path.substr(1))));
    }
    throw Refusal(fmt::format("{} has no command `{}`", echo(sentence.subject), sentence.verb->name));
  }
  const size_t dot = name.rfind('.');
  if (dot != std::string_view::npos && !objectsCalled({name.substr(0, dot)}).empty()) {
    const std::string_view device = name.substr(dot + 1);
    throw Refusal(fmt::format("{} has no device {}{}", echo(name.substr(0, dot)), echo(device),
                              suggestion(nearestName(device, vocabulary_.deviceNames().words()))));
  }
  refuseUnseen(name, address.path.empty() ? sentence.verb->classes : vocabulary_.allClasses());
}

void Resolver::refuseUnseen(std::string_view name, const Finder::Classes& classes) {
  throw UnknownName(
      fmt::format("{} object {}{}", finder_.wordsForUnseen(), echo(name), finder_.hintFor(name, classes)));
}

std::vector<vm::Reading> Resolver::read(const Sentence& sentence) {
  std::vector<vm::Reading> readings = targets(sentence);
  // Namesakes of different classes may want different arguments. It is enough that one of them understands.
  std::exception_ptr firstRefusal;
  for (vm::Reading& reading : readings) {
    try {
      readArguments(reading, sentence.arguments,
                    {game_.image(), vocabulary_, finder_, sentence.boundNames, finderOfNow_});
    } catch (const Refusal&) {
      if (!firstRefusal) firstRefusal = std::current_exception();
      reading.command = nullptr;
    }
  }
  if (firstRefusal) {
    std::erase_if(readings, [](const vm::Reading& reading) { return reading.command == nullptr; });
    if (!ownsAny(readings)) std::rethrow_exception(firstRefusal);
  }
  return readings;
}

vm::Reading Resolver::readAnswer(std::string_view line, const vm::Question& question) {
  vm::Reading reading{question.command, std::make_shared<std::vector<vm::Ref>>(1, question.subject),
                      question.arguments};
  readArguments(reading, afterKeyword(line), {game_.image(), vocabulary_, finder_});
  return reading;
}

bool Resolver::needsPriority(const Sentence& sentence) {
  if (!sentence.verb->forSteps || !sentence.verb->forPriority) return sentence.verb->forPriority;
  try {
    return std::ranges::all_of(targets(sentence),
                               [](const vm::Reading& reading) { return reading.command->step == kNone; });
  } catch (const UnknownName&) {
    return true;
  }
}

void Resolver::bind(const Sentence& sentence, OrderRecord& record) {
  if (sentence.subject.empty()) return;
  const std::span<const Listed> named = findSubjects(sentence.subject, *sentence.verb).objects;
  record.subject = named.front().id;
  record.openToNamesakes = named.size() > 1;
  if (!record.openToNamesakes) return;
  const auto known = firstOwn_.try_emplace(named.data(), named.front().id);
  if (known.second) {
    const auto own = std::ranges::find_if(named, [&](const Listed& listed) { return owns(listed.object); });
    if (own != named.end()) known.first->second = own->id;
  }
  record.subject = known.first->second;
}

bool Resolver::owns(vm::Ref object) const {
  return object != vm::kNull && game_.world().ownerOf(object) == sender_.player;
}

bool Resolver::ownsAny(std::span<const vm::Reading> readings) {
  return std::ranges::any_of(readings,
                             [&](const vm::Reading& reading) { return owns(own_.among(reading.subjects)->front()); });
}

}  // namespace pbml::host
