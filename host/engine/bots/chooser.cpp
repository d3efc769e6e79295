#include "host/engine/bots/chooser.hpp"

#include <algorithm>
#include <numeric>

#include "host/engine/orders/sheet.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {

namespace {

/// How many choices may be tried in the search for one order.
constexpr int64_t kMostTries = 20'000;
/// Of more choices than this, only a sample is weighed.
constexpr size_t kMostWeighed = 400;
constexpr int64_t kEffortOfTry = 20;
// These keep the keys of different kinds of choice apart.
constexpr uint64_t kNoMore = UINT64_MAX - 1;
constexpr uint64_t kWhichSubject = UINT64_MAX - 2;
constexpr uint64_t kWhetherToOrder = UINT64_MAX - 3;

/// A reference also holds a row, which depends on whether the game has been saved.
uint64_t nameOfObject(const vm::World& world, vm::Ref object) { return static_cast<uint64_t>(world.idOf(object)); }

uint64_t nameOfChoice(const vm::World& world, const vm::Draft& draft, int64_t index) {
  if (index == draft.choiceCount()) return kNoMore;
  const vm::Slot value = draft.choice(index);
  const Program& program = world.program();
  if (program.types[vm::itemTypeOf(program, draft.parameter())].kind == TypeKind::Object)
    return nameOfObject(world, value);
  if (draft.domain().strings.empty()) return static_cast<uint64_t>(value);
  const std::string_view text = vm::asText(value);
  return std::accumulate(text.begin(), text.end(), ChoiceKey{},
                         [](ChoiceKey key, char byte) { return extendKey(key, static_cast<uint8_t>(byte)); });
}

}  // namespace

template <typename NameOf, typename Attempt>
bool Chooser::tryChoices(ChoiceKey key, size_t count, const NameOf& nameOf, const Attempt& attempt, bool leansToFirst) {
  if (count == 0) return false;
  if (count > 1 && request_.guide != nullptr && tryGuided(key, count, nameOf, attempt, leansToFirst)) return true;
  if (count > 1 && request_.guide != nullptr && count <= kMostWeighed) return false;
  // A shuffle that is carried only as far as it is needed. It notes the places that no longer hold their own number.
  std::vector<std::pair<size_t, size_t>> moved;
  const auto at = [&](size_t place) {
    const auto found = std::ranges::find(moved.rbegin(), moved.rend(), place, &std::pair<size_t, size_t>::first);
    return found == moved.rend() ? place : found->second;
  };
  for (size_t left = count; left > 0 && triesLeft_-- > 0; --left) {
    effort_ += kEffortOfTry;
    const size_t place = lots_.below(left);
    const size_t index = at(place);
    if (attempt(index, extendKey(key, nameOf(index)))) return true;
    if (left > 1) moved.emplace_back(place, at(left - 1));
  }
  return false;
}

template <typename NameOf, typename Attempt>
bool Chooser::tryGuided(ChoiceKey key, size_t count, const NameOf& nameOf, const Attempt& attempt, bool leansToFirst) {
  const size_t weighed = std::min(count, kMostWeighed);
  std::vector<size_t> indexes(weighed);
  std::vector<ChoiceKey> keys(weighed);
  for (size_t place = 0; place < weighed; ++place) {
    indexes[place] = (count - 1) / (weighed - 1) * place + (count - 1) % (weighed - 1) * place / (weighed - 1);
    keys[place] = extendKey(key, nameOf(indexes[place]));
  }
  while (!keys.empty() && triesLeft_-- > 0) {
    effort_ += kEffortOfTry + 3 * std::ssize(keys);
    const auto place = static_cast<ptrdiff_t>(request_.guide->pick(keys, leansToFirst));
    const bool succeeded = attempt(indexes.begin()[place], keys.begin()[place]);
    request_.guide->endPick(!succeeded);
    if (succeeded) return true;
    indexes.erase(indexes.begin() + place);
    keys.erase(keys.begin() + place);
  }
  return false;
}

bool Chooser::mustOrder(vm::Game& game, vm::Ref player) const {
  const Method* hook = vocabulary_.hook(Hook::MustOrder);
  return hook == nullptr || game.call(player, *hook).slot() != 0;
}

ChoiceKey Chooser::choose(vm::Game& game, const Request& request) {
  if (request.occasion != Occasion::Question && !mustOrder(game, request.player)) return 0;
  request_ = request;
  chosen_ = orders_ = 0;
  triesLeft_ = kMostTries;
  allowed_.clear();
  builder_.open(game, request.player);
  if (request.occasion == Occasion::Question) {
    for (const Offer& offer : builder_.offers()) {
      builder_.begin(offer);
      finishDraft(request.key);
    }
  } else {
    findSubjects();
    request.occasion == Occasion::Turn ? chooseForTurn() : static_cast<void>(orderAnySubject(request.mayPass));
  }
  effort_ += builder_.rehearsal().effort();
  return chosen_;
}

void Chooser::findSubjects() {
  const vm::World& world = builder_.game().world();
  const std::vector<Class>& classes = world.program().classes;
  subjects_.clear();
  for (ClassId type = 0; type < classes.size(); ++type) {
    if (classes[type].commands.empty()) continue;
    for (const vm::Ref object : world.live(type)) {
      if (world.ownerOf(object) == request_.player) subjects_.push_back({object, nameOfObject(world, object)});
    }
  }
}

// A guide learns most if a choice keeps its key from one playout to the next. So after the first order, which may be
// the only one, each subject has its turn, and what is chosen for it does not depend on the others' orders.
void Chooser::chooseForTurn() {
  if (!orderAnySubject(false)) return;
  if (request_.guide == nullptr) {
    while (orders_ < kMaxOrders && orderAnySubject(true)) {
    }
    return;
  }
  for (Subject& subject : subjects_) {
    for (bool goesOn = true; goesOn && orders_ < kMaxOrders;) {
      triesLeft_ = kMostTries;
      const ChoiceKey key = extendKey(extendKey(request_.key ^ kWhetherToOrder, subject.name), subject.orders);
      const auto attempt = [&](size_t index, ChoiceKey /*key*/) {
        goesOn = index == 1 && orderSubject(subject);
        return index == 0 || goesOn;
      };
      goesOn = tryChoices(key, 2, std::identity(), attempt, subject.orders > 0) && goesOn;
    }
  }
}

bool Chooser::orderAnySubject(bool mayDecline) {
  triesLeft_ = kMostTries + std::ssize(subjects_);
  const size_t before = orders_;
  tryChoices(
      request_.key ^ kWhichSubject, subjects_.size() + (mayDecline ? 1 : 0),
      [&](size_t index) { return index == subjects_.size() ? kNoMore : subjects_[index].name; },
      [&](size_t index, ChoiceKey /*key*/) { return index == subjects_.size() || orderSubject(subjects_[index]); });
  return orders_ != before;
}

bool Chooser::orderSubject(Subject& subject) {
  offers_.clear();
  for (const Offer& offer : builder_.offersTo(subject.object)) {
    if (isAllowed(offer)) offers_.push_back(offer);
  }
  const bool isOrdered = tryChoices(
      extendKey(extendKey(request_.key, subject.name), subject.orders), offers_.size(),
      [&](size_t index) { return uint64_t{offers_[index].command->function}; },
      [&](size_t index, ChoiceKey key) {
        builder_.begin(offers_[index]);
        return finishDraft(key);
      });
  if (!isOrdered) return false;
  ++subject.orders;
  if (request_.occasion == Occasion::Turn) builder_.keep();
  return true;
}

bool Chooser::isAllowed(const Offer& offer) {
  const Command& command = *offer.command;
  if ((request_.occasion == Occasion::Turn && command.step == kNone) || !builder_.isListable(offer)) return false;
  const Method* hook = vocabulary_.hook(Hook::BotMay);
  if (hook == nullptr) return true;
  const auto known = std::ranges::find(allowed_, &command, &std::pair<const Command*, bool>::first);
  if (known != allowed_.end()) return known->second;
  const std::array name = {vm::Value::cell(vm::makeString(command.name))};
  return allowed_.emplace_back(&command, builder_.game().call(request_.player, *hook, name).slot() != 0).second;
}

bool Chooser::finishDraft(ChoiceKey key) {
  vm::Draft& draft = builder_.draft();
  if (draft.complete()) {
    if (!builder_.passesTrial()) return false;
    chosen_ += key;
    ++orders_;
    take_(builder_, draft);
    return true;
  }
  const auto choices = static_cast<size_t>(draft.choiceCount());
  return tryChoices(
      key, choices + (draft.mayStop() ? 1 : 0),
      [&](size_t index) { return nameOfChoice(builder_.game().world(), draft, static_cast<int64_t>(index)); },
      [&](size_t index, ChoiceKey longer) {
        index == choices ? draft.stop() : draft.take(static_cast<int64_t>(index));
        if (finishDraft(longer)) return true;
        draft.back();
        return false;
      });
}

}  // namespace pbml::host
