#include "host/engine/orders/standing_orders.hpp"

#include <fmt/format.h>

#include "host/engine/orders/sheet.hpp"

namespace pbml::host {

namespace {

template <typename Marks>
bool isMarkedAfter(const Marks& marks, const typename Marks::key_type& key, size_t index) {
  const auto mark = marks.find(key);
  return mark != marks.end() && mark->second > index;
}

}  // namespace

void StandingOrders::keep(OrderRecord record) {
  bytes_ += record.order().size();
  records_.push_back(std::move(record));
  earlier_ = records_.size();
}

StandingOrders::Likeness StandingOrders::likenessOf(const Sentence& sentence, std::optional<int64_t> subject) const {
  const Address address = resolver_.split(sentence.subject);
  return {subject ? fmt::format("#{}", *subject) : keyOf(address.name.text), sentence.verb,
          keyOf(fmt::format("{}:{}", address.path, sentence.arguments))};
}

void StandingOrders::indexEarlier() {
  replaced_.resize(earlier_);
  for (size_t index = earlier_; index-- > 0;) {
    try {
      const Sentence sentence = resolver_.parse(records_[index]);
      earlierByLikeness_[likenessOf(sentence, records_[index].subject.value_or(playerId_))].push_back(index);
      earlierByLikeness_[likenessOf(sentence, std::nullopt)].push_back(index);
    } catch (const Refusal&) {
      // New rules lack its command, so no new order is like it.
      continue;
    }
  }
}

void StandingOrders::replaceEarlier(const Sentence& sentence, const OrderRecord& record) {
  if (replaced_.size() != earlier_) indexEarlier();
  // Which of several namesakes takes an order is known only when it runs, so such an order goes by the name.
  const std::optional<int64_t> subject =
      record.openToNamesakes ? std::nullopt : std::optional(record.subject.value_or(playerId_));
  const auto found = earlierByLikeness_.find(likenessOf(sentence, subject));
  if (found == earlierByLikeness_.end() || cancelledAll_ != 0) return;
  std::vector<size_t>& candidates = found->second;
  while (!candidates.empty() && replaced_[candidates.back()]) candidates.pop_back();
  if (candidates.empty()) return;
  replaced_[candidates.back()] = true;
  ++replacedCount_;
  bytes_ -= records_[candidates.back()].order().size();
}

void StandingOrders::repeat(OrderRecord& record) {
  std::string order(afterKeyword(record.order()));
  if (order.empty() || keywordOf(order) != Keyword::None) throw Refusal("`repeat` must be followed by a command");
  Sentence sentence = resolver_.parse(order);
  sentence.boundNames = &record.boundNames;
  try {
    resolver_.read(sentence);
    resolver_.bind(sentence, record);
  } catch (const UnknownName&) {
    // An alias may give the name a meaning by the time that the order runs. Otherwise it ends with this turn.
    if (!vocabulary_.hasAliases()) throw;
    record.openToNamesakes = !sentence.subject.empty();
    record.subject = record.openToNamesakes ? std::optional(kSubjectToCome) : std::nullopt;
  }
  replaceEarlier(sentence, record);
  if (records_.size() - cancelledAll_ - replacedCount_ >= kMaxOrders) {
    throw Refusal(fmt::format("you already have {} standing orders, which is the limit", kMaxOrders));
  }
  if (bytes_ + order.size() > kMaxOrderBytes)
    throw Refusal("your standing orders would be larger than the limit of 1 MiB");
  bytes_ += order.size();
  record.meaning = std::move(order);
  record.kind = OrderKind::Step;
  record.standing = true;
  records_.push_back(std::move(record));
}

void StandingOrders::cancel(std::string_view what) {
  if (what.empty()) throw Refusal("write `cancel` and an object, or `cancel all`");
  if (hasKey(what, "all")) {
    cancelledAll_ = records_.size();
    replacedCount_ = bytes_ = 0;
    return;
  }
  const bool isName = !resolver_.objectsCalled(resolver_.split(what, true).name).empty();
  const Address address = resolver_.split(what, isName);
  if (!resolver_.objectsCalled(address.name).empty()) {
    cancelledByAddress_[{keyOf(address.name.text), address.name.quoted, keyOf(address.path)}] = records_.size();
  } else if (const Verb* verb = vocabulary_.findVerb(what)) {
    cancelledByVerb_[verb] = records_.size();
  } else {
    resolver_.refuseUnseen(address.name.text, vocabulary_.allClasses());
  }
}

void StandingOrders::findCancelledObjects() {
  for (const auto& [address, count] : cancelledByAddress_) {
    const auto& [name, quoted, path] = address;
    for (const Listed& object : resolver_.objectsCalled({name, quoted})) {
      size_t& mark = cancelledByObject_[{object.id, path}];
      mark = std::max(mark, count);
    }
  }
}

bool StandingOrders::isCancelled(size_t index) {
  if (index < cancelledAll_ || (index < replaced_.size() && replaced_[index])) return true;
  if (cancelledByVerb_.empty() && cancelledByObject_.empty()) return false;
  OrderRecord& record = records_[index];
  std::string path;
  try {
    const Sentence sentence = resolver_.parse(record);
    if (isMarkedAfter(cancelledByVerb_, sentence.verb, index)) return true;
    path = keyOf(resolver_.split(sentence.subject).path);
  } catch (const Refusal&) {
    // New rules may lack its command, and it can still be cancelled by its object.
    path.clear();
  }
  const int64_t id = record.subject.value_or(playerId_);
  return isMarkedAfter(cancelledByObject_, {id, ""}, index) || isMarkedAfter(cancelledByObject_, {id, path}, index);
}

}  // namespace pbml::host
