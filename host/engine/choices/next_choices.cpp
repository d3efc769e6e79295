#include "host/engine/choices/next_choices.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "host/engine/choices/legal_orders.hpp"
#include "host/engine/names/arguments.hpp"
#include "vm/choices/terms.hpp"

namespace pbml::host {

namespace {

/// How many choices are tried, over all of one answer, to see which lead somewhere. The rest are taken on trust.
constexpr int64_t kMostChoicesTried = 200'000;
constexpr size_t kMostChoicesListed = 1'000;

Choice describeChoice(OrderBuilder& builder, TypeId type, vm::Slot value) {
  const vm::World& world = builder.game().world();
  Choice choice{writeOrder(world, builder.player(), builder.draft()).text,
                builder.game().trials().labelOf(builder.player(), type, value)};
  if (world.program().types[type].kind == TypeKind::Object) choice.object = world.numberOf(value);
  return choice;
}

/// Begins the draft, and gives the words that follow the command's name.
Words beginDraft(OrderBuilder& builder, std::string_view line) {
  const size_t colon = findSubjectColon(line);
  const std::optional<int64_t> id =
      colon == std::string_view::npos ? std::nullopt : parseCount(trimSpaces(line.substr(0, colon)));
  Words words(id ? line.substr(colon + 1) : line);
  const std::string name = keyOf(words.nextBare());
  for (const Offer& offer : builder.offers()) {
    const bool isSubject = id ? builder.game().world().numberOf(offer.subject) == *id
                              : offer.subject == builder.player() || offer.command->isQuestion();
    if (!isSubject || !hasKey(offer.command->name, name)) continue;
    builder.begin(offer);
    return words;
  }
  throw Refusal(fmt::format("no order that you can give now begins {}", echo(line)));
}

void takeWords(OrderBuilder& builder, const Vocabulary& vocabulary, const Knower& knower, Words words) {
  vm::Game& game = builder.game();
  NameIndex names(game, vocabulary);
  const std::unique_ptr<Directory> directory = directoryOfNow(game, names, knower, true);
  Finder finder(*directory);
  for (vm::Draft& draft = builder.draft(); !words.done();) {
    if (draft.complete())
      throw Refusal(fmt::format("{} is more than `{}` takes", echo(words.remaining()), draft.command().name));
    const bool takesRest =
        &draft.parameter() == &draft.command().parameters.back() && draft.parameter().type == kStringType;
    const Word word = takesRest ? words.rest() : words.next();
    vm::Value value = readArgument(draft.command(), draft.arguments().size(), word, {game.image(), vocabulary, finder});
    if (draft.takesAnyValue()) {
      draft.give(std::move(value));
    } else if (const std::optional<int64_t> choice = draft.find(value.slot())) {
      draft.take(*choice);
    } else {
      throw Refusal(fmt::format("{} will not do for `{}` now", echo(word.text), draft.parameter().name));
    }
  }
}

bool mayEnd(OrderBuilder& builder) {
  vm::Draft& draft = builder.draft();
  if (draft.complete()) return builder.passesTrial();
  if (!draft.mayStop()) return false;
  draft.stop();
  const bool passes = builder.passesTrial();
  draft.back();
  return passes;
}

}  // namespace

std::vector<OfferedCommand> offeredCommands(OrderBuilder& builder) {
  std::vector<OfferedCommand> offered;
  int64_t effort = kMostChoicesTried;
  for (const Offer& offer : builder.offers()) {
    builder.begin(offer);
    if (effort > 0 && !builder.canFinish(effort)) continue;
    // A question's object may be one that its player does not see.
    const vm::Ref subject = offer.command->isQuestion() ? builder.player() : offer.subject;
    offered.push_back({describeChoice(builder, kAnyObjectType, subject), offer.command});
  }
  return offered;
}

NextChoices nextChoices(OrderBuilder& builder, const Vocabulary& vocabulary, const Knower& knower,
                        std::string_view beginning) {
  takeWords(builder, vocabulary, knower, beginDraft(builder, beginning));
  vm::Draft& draft = builder.draft();
  NextChoices next{.mayEnd = mayEnd(builder)};
  if (draft.complete()) return next;
  next.parameter = &draft.parameter();
  next.takesAnyValue = draft.takesAnyValue();
  const TypeId type = vm::itemTypeOf(builder.game().program(), draft.parameter());
  if (type == kIntType && draft.domain().kind == vm::Domain::Kind::Range)
    next.range = {draft.domain().first, draft.domain().end - 1};
  int64_t effort = kMostChoicesTried;
  int64_t index = 0;
  for (; index < draft.choiceCount() && next.choices.size() < kMostChoicesListed; ++index) {
    const vm::Slot value = draft.choice(index);
    draft.take(index);
    if (--effort < 0 || builder.canFinish(effort)) next.choices.push_back(describeChoice(builder, type, value));
    draft.back();
  }
  next.cutShort = index < draft.choiceCount();
  return next;
}

}  // namespace pbml::host
