#include "vm/choices/draft.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/debug/assert.hpp"
#include "vm/choices/terms.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"

namespace pbml::vm {
namespace {

/// Keeps the order in which the values first stand.
void countCopies(std::span<const Slot> domain, std::vector<Slot>& values, std::vector<int64_t>& copies) {
  // A few values are found sooner by looking at each than through a table.
  constexpr size_t kFew = 48;
  values.clear();
  copies.clear();
  std::unordered_map<Slot, size_t> places;
  for (const Slot value : domain) {
    const size_t place = domain.size() <= kFew ? static_cast<size_t>(std::ranges::find(values, value) - values.begin())
                                               : places.try_emplace(value, values.size()).first->second;
    if (place == values.size()) {
      values.push_back(value);
      copies.push_back(0);
    }
    ++copies[place];
  }
}

}  // namespace

void Draft::begin(const Image& image, DomainSource& source, Ref subject, const Command& command,
                  std::span<const Value> filled, ItemOrder order) {
  PBML_ASSERT(filled.size() == command.filled, "A draft begins with the arguments that `ask` fills.");
  image_ = &image;
  source_ = &source;
  subject_ = subject;
  command_ = &command;
  order_ = order;
  arguments_.assign(filled.begin(), filled.end());
  firstOmitted_ = command.parameters.size();
  if (parameters_.size() < command.parameters.size()) parameters_.resize(command.parameters.size());
  history_.clear();
  items_.clear();
  places_.clear();
  usedUp_.clear();
  openNext();
}

void Draft::openNext() {
  if (complete()) return;
  OpenParameter& next = parameters_[arguments_.size()];
  next.isList = image_->program().types[parameter().type].kind == TypeKind::List;
  next.omissible = parameter().fallback != kNone && restMayBeOmitted();
  source_->findDomain(subject_, *command_, arguments_, next.domain);
  countCopies(next.domain.values, next.values, next.copies);
}

// Only a list can follow a default without having one. Left out, it is empty, which its count may forbid.
bool Draft::restMayBeOmitted() {
  const Parameter& last = command_->parameters.back();
  if (last.fallback != kNone || last.leastCount == kNone) return true;
  const size_t settled = arguments_.size();
  pushDefaults();
  Domain domain;
  source_->findDomain(subject_, *command_, arguments_, domain);
  arguments_.resize(settled);
  return domain.leastCount == 0 && domain.mostCount >= 0;
}

void Draft::pushDefaults() {
  while (!complete() && parameter().fallback != kNone) {
    arguments_.push_back(
        Value::of(image_->constant(parameter().fallback), image_->program().types[parameter().type].onHeap()));
  }
}

int64_t Draft::placeCount() const {
  return domain().kind == Domain::Kind::Range ? domain().size() : std::ssize(open().values);
}

int64_t Draft::firstPlace() const { return order_ == ItemOrder::OfDomain && !places_.empty() ? places_.back() : 0; }

int64_t Draft::copiesAt(int64_t place) const {
  if (domain().implied) return Domain::kNoLimit;
  return domain().kind == Domain::Kind::Range ? 1 : open().copies[static_cast<size_t>(place)];
}

Slot Draft::valueAt(int64_t place) const {
  return domain().kind == Domain::Kind::Range ? domain().first + place : open().values[static_cast<size_t>(place)];
}

int64_t Draft::itemsLeft() const {
  if (domain().implied) return Domain::kNoLimit;
  const int64_t first = firstPlace();
  const int64_t taken = std::ranges::count_if(places_, [&](int64_t place) { return place >= first; });
  if (domain().kind == Domain::Kind::Range) return placeCount() - first - taken;
  return std::accumulate(open().copies.begin() + first, open().copies.end(), -taken);
}

int64_t Draft::choiceCount() const {
  if (!open().isList) return placeCount();
  const int64_t needed = domain().leastCount - itemCount();
  if (!hasRoom() || domain().leastCount > domain().mostCount || (needed > 0 && itemsLeft() < needed)) return 0;
  return placeCount() - firstPlace() - (usedUp_.end() - std::ranges::lower_bound(usedUp_, firstPlace()));
}

int64_t Draft::placeOf(int64_t index) const {
  PBML_ASSERT(index >= 0 && index < choiceCount(), "A choice is one of those that the draft counts.");
  int64_t place = firstPlace() + index;
  for (auto used = std::ranges::lower_bound(usedUp_, firstPlace()); used != usedUp_.end() && *used <= place; ++used)
    ++place;
  return place;
}

std::optional<int64_t> Draft::find(Slot value) const {
  const Program& program = image_->program();
  const auto isValue = [&](Slot each) { return equalValues(program, itemTypeOf(program, parameter()), each, value); };
  const bool isRange = domain().kind == Domain::Kind::Range;
  if (isRange && (value < domain().first || value >= domain().end)) return std::nullopt;
  const int64_t place =
      isRange ? value - domain().first : std::ranges::find_if(open().values, isValue) - open().values.begin();
  if (place < firstPlace() || std::ranges::binary_search(usedUp_, place)) return std::nullopt;
  const int64_t index = place - firstPlace() -
                        (std::ranges::lower_bound(usedUp_, place) - std::ranges::lower_bound(usedUp_, firstPlace()));
  return index < choiceCount() ? std::optional(index) : std::nullopt;
}

bool Draft::mayStop() const {
  if (items_.empty() && parameter().fallback != kNone) return open().omissible;
  return open().isList && domain().leastCount <= itemCount() && itemCount() <= domain().mostCount;
}

void Draft::take(int64_t index) {
  const int64_t place = placeOf(index);
  add(Value::of(valueAt(place), !domain().strings.empty()), place);
}

void Draft::give(Value value) {
  PBML_ASSERT(takesAnyValue(), "Only a value that cannot be listed is given rather than taken.");
  add(std::move(value), 0);
}

void Draft::add(Value value, int64_t place) {
  history_.push_back({open().isList ? Move::Kind::Item : Move::Kind::Argument, arguments_.size()});
  if (!open().isList) {
    arguments_.push_back(std::move(value));
    return openNext();
  }
  items_.push_back(std::move(value));
  places_.push_back(place);
  if (copiesAt(place) == 1 || (!domain().implied && std::ranges::count(places_, place) == copiesAt(place)))
    usedUp_.insert(std::ranges::lower_bound(usedUp_, place), place);
}

void Draft::stop() {
  PBML_ASSERT(mayStop(), "A draft stops only where the order may end.");
  history_.push_back({Move::Kind::Stop, arguments_.size()});
  if (items_.empty()) {
    firstOmitted_ = arguments_.size();
    pushDefaults();
  }
  if (complete()) return;
  const Program& program = image_->program();
  Local list;
  for (const Value& item : items_)
    pushItem(*list, item.slot(), program.types[itemTypeOf(program, parameter())].onHeap());
  arguments_.push_back(Value::cell(list.take()));
}

void Draft::back() {
  PBML_ASSERT(!history_.empty(), "A draft goes back no further than its beginning.");
  const Move move = history_.back();
  history_.pop_back();
  arguments_.resize(move.settled);
  firstOmitted_ = command_->parameters.size();
  if (move.kind != Move::Kind::Item) return;
  std::erase(usedUp_, places_.back());
  places_.pop_back();
  items_.pop_back();
}

void Draft::writeTo(Reading& reading) const {
  PBML_ASSERT(complete(), "Only a complete draft is an order.");
  if (!reading.subjects || reading.subjects->size() != 1 || reading.subjects->front() != subject_)
    reading.subjects = std::make_shared<const std::vector<Ref>>(1, subject_);
  reading.command = command_;
  reading.arguments = arguments_;
  reading.firstOmitted = static_cast<uint32_t>(firstOmitted_);
  reading.namesakes.clear();
}

}  // namespace pbml::vm
