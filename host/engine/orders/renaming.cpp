#include "host/engine/orders/renaming.hpp"

#include <algorithm>

#include "vm/choices/terms.hpp"

namespace pbml::host {

namespace {

/// The present name of the enum value that this word is the `was` of, for some parameter of the verb; or empty.
std::string_view renamedValue(const Program& program, const Verb& verb, std::string_view word) {
  const auto isWord = [key = keyOf(word)](const std::string& name) { return hasKey(name, key); };
  for (const Parameter& parameter : verb.routes[verb.classes.front()].front().command->parameters) {
    const Type& type = program.types[vm::itemTypeOf(program, parameter)];
    if (type.kind != TypeKind::Enum) continue;
    const Enum& declared = program.enums[type.declaration];
    const auto former = std::ranges::find_if(declared.formerNames, isWord);
    if (former != declared.formerNames.end() && std::ranges::none_of(declared.values, isWord))
      return declared.values[static_cast<size_t>(former - declared.formerNames.begin())];
  }
  return {};
}

}  // namespace

void renameIn(OrderRecord& standing, Resolver& resolver, const Program& program) {
  const std::string line = standing.order();
  OrderRecord copy = standing;
  std::string renamed;
  try {
    const Sentence sentence = resolver.parse(copy);
    const size_t start = sentence.subject.empty() ? 0 : findSubjectColon(line) + 1;
    Words words(std::string_view(line).substr(start));
    size_t copied = 0;
    const auto replace = [&](std::string_view word, std::string_view name) {
      const auto place = static_cast<size_t>(word.data() - line.data());
      renamed.append(line, copied, place - copied).append(name);
      copied = place + word.size();
    };
    if (const std::string_view verb = words.nextBare(); !hasKey(verb, keyOf(sentence.verb->name)))
      replace(verb, sentence.verb->name);
    while (!words.done()) {
      const std::string_view word = words.next().text;
      const std::string_view name = word.empty() ? "" : renamedValue(program, *sentence.verb, word);
      if (!name.empty()) replace(word, name);
    }
    renamed.append(line, copied);
  } catch (const Refusal&) {
    // The host is told of it as a stranded order.
    return;
  }
  if (renamed != line) standing.meaning = std::move(renamed);
}

}  // namespace pbml::host
