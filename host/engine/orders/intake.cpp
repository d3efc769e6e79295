#include "host/engine/orders/intake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "core/text/nearest_name.hpp"
#include "host/engine/orders/words.hpp"
#include "vm/value/fault.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {
namespace {

const StepRange& stepsCalled(const Vocabulary& vocabulary, std::string_view word) {
  if (const StepRange* range = vocabulary.findSteps(word)) return *range;
  throw Refusal(fmt::format("there is no phase or step {}{}", echo(word),
                            suggestion(nearestName(word, vocabulary.stepNames().words()))));
}

template <typename Marks>
bool isMarkedAfter(const Marks& marks, const typename Marks::key_type& key, size_t index) {
  const auto mark = marks.find(key);
  return mark != marks.end() && mark->second > index;
}

}  // namespace

void refuse(OrderRecord& record, std::string reason) {
  record.status = OrderStatus::Refused;
  record.reason = std::move(reason);
}

const StepRange* passTarget(const Vocabulary& vocabulary, std::string_view line) {
  Words words(afterKeyword(line));
  if (words.done()) return nullptr;
  const bool until = hasKey(words.nextBare(), "until");
  const std::string_view target = words.next().text;
  if (!until || target.empty() || !words.done()) throw Refusal("write `pass`, or `pass until` and a phase or step");
  return &stepsCalled(vocabulary, target);
}

void OrderIntake::begin() {
  for (OrderRecord& record : seat_.orders) {
    if (record.standing) standing_.push_back(record);
  }
  std::erase_if(seat_.orders, [](const OrderRecord& record) { return record.standing; });
}

void OrderIntake::fileSheet(const OrderSheet& sheet, const std::string& objection) {
  if (!objection.empty()) {
    refuse(seat_.orders.emplace_back(), objection);
    return;
  }
  seat_.orders.reserve(seat_.orders.size() + sheet.lines.size());
  for (const SheetLine& line : sheet.lines) {
    if (line.fault.empty()) {
      file(line.number, line.text);
    } else {
      refuse(seat_.orders.emplace_back(OrderRecord{line.number, line.text}), line.fault);
    }
  }
}

void OrderIntake::file(int64_t line, std::string text) {
  OrderRecord& record = seat_.orders.emplace_back();
  record.line = line;
  record.text = std::move(text);
  try {
    if (vocabulary_.hooks().rewriteOrder != nullptr) rewrite(record);
    if (record.status == OrderStatus::Waiting && !interpret(record)) seat_.orders.pop_back();
  } catch (const Refusal& refusal) {
    refuse(record, refusal.what());
  }
}

std::optional<OrderRecord> OrderIntake::readAtStop(std::string text) {
  OrderRecord record{static_cast<int64_t>(seat_.orders.size()) + 1, std::move(text)};
  try {
    if (vocabulary_.hooks().rewriteOrder != nullptr) rewrite(record);
    if (record.status != OrderStatus::Waiting) return record;
    const Keyword keyword = keywordOf(record.order());
    if (keyword == Keyword::Repeat || keyword == Keyword::Cancel) return std::nullopt;
    interpret(record);
    if (record.kind == OrderKind::Step) {
      if (!resolver_.needsPriority(resolver_.parse(record))) return std::nullopt;
      record.kind = OrderKind::Priority;
    }
  } catch (const Refusal& refusal) {
    refuse(record, refusal.what());
  }
  return record;
}

void OrderIntake::rewrite(OrderRecord& record) {
  try {
    const std::array line = {vm::Value::cell(vm::makeString(record.text))};
    std::string meaning =
        cleanLine(vm::asText(game_.call(sender_.player, *vocabulary_.hooks().rewriteOrder, line).slot()));
    if (meaning.empty()) record.status = OrderStatus::Accepted;
    if (meaning != record.text) record.meaning = std::move(meaning);
  } catch (const vm::Fault& fault) {
    if (fault.outOfMemory) throw;
    errors_.push_back({seat_.name, record.line, fault.diagnostic()});
    refuse(record, std::string(kFailedInRules));
  }
}

bool OrderIntake::interpret(OrderRecord& record) {
  const std::string_view line = record.order();
  switch (keywordOf(line)) {
    case Keyword::None: record.kind = OrderKind::Step; return true;
    case Keyword::Pass:
      passTarget(vocabulary_, line);
      record.kind = OrderKind::Pass;
      return true;
    case Keyword::Repeat: repeat(record); return false;
    case Keyword::Cancel: cancel(afterKeyword(line)); break;
    case Keyword::Stops: setStops(afterKeyword(line)); break;
    case Keyword::Orders:
      throw Refusal("a header is `orders`, then the name of a player of this game, then their token");
    case Keyword::Turn: throw Refusal("`turn` takes the number of the turn, and nothing else");
    case Keyword::End: throw Refusal("`end` stands alone on its line");
  }
  record.status = OrderStatus::Accepted;
  return true;
}

void OrderIntake::repeat(OrderRecord& record) {
  std::string order(afterKeyword(record.order()));
  if (order.empty() || keywordOf(order) != Keyword::None) throw Refusal("`repeat` must be followed by a command");
  if (standing_.size() - cancelledAll_ >= kMaxOrders) {
    throw Refusal(fmt::format("you already have {} standing orders, which is the limit", kMaxOrders));
  }
  const Sentence sentence = resolver_.parse(order);
  resolver_.read(sentence);
  resolver_.bind(sentence, record);
  record.meaning = std::move(order);
  record.kind = OrderKind::Step;
  record.standing = true;
  standing_.push_back(std::move(record));
}

void OrderIntake::cancel(std::string_view what) {
  if (what.empty()) throw Refusal("write `cancel` and an object, or `cancel all`");
  if (hasKey(what, "all")) {
    cancelledAll_ = standing_.size();
    return;
  }
  const bool isName = !resolver_.objectsCalled(resolver_.split(what, true).name).empty();
  const Address address = resolver_.split(what, isName);
  if (!resolver_.objectsCalled(address.name).empty()) {
    cancelledByAddress_[{keyOf(address.name), keyOf(address.path)}] = standing_.size();
  } else if (const Verb* verb = vocabulary_.findVerb(what)) {
    cancelledByVerb_[verb] = standing_.size();
  } else {
    resolver_.refuseUnseen(address.name, vocabulary_.allClasses());
  }
}

void OrderIntake::setStops(std::string_view names) {
  if (names.empty()) throw Refusal("write `stops` and some phases or steps, `stops all` or `stops none`");
  if (hasKey(names, "all")) {
    seat_.stops.reset();
    return;
  }
  std::vector<std::string> stops;
  for (Words words(hasKey(names, "none") ? "" : names); !words.done();) {
    const std::string& name = stepsCalled(vocabulary_, words.next().text).name;
    if (std::ranges::find(stops, name) == stops.end()) stops.push_back(name);
  }
  seat_.stops = std::move(stops);
}

bool OrderIntake::isCancelled(size_t index) {
  if (index < cancelledAll_) return true;
  if (cancelledByVerb_.empty() && cancelledByObject_.empty()) return false;
  const OrderRecord& record = standing_[index];
  std::string path;
  try {
    const Sentence sentence = resolver_.parse(record);
    if (isMarkedAfter(cancelledByVerb_, sentence.verb, index)) return true;
    path = keyOf(resolver_.split(sentence.subject).path);
  } catch (const Refusal&) {
    // New rules may lack its command, and it can still be cancelled by its object.
    path.clear();
  }
  const int64_t id = record.subject.value_or(seat_.playerId);
  return isMarkedAfter(cancelledByObject_, {id, ""}, index) || isMarkedAfter(cancelledByObject_, {id, path}, index);
}

void OrderIntake::finish() {
  for (const auto& cancelled : cancelledByAddress_) {
    for (const Listed& object : resolver_.objectsCalled(cancelled.first.first)) {
      size_t& mark = cancelledByObject_[{object.id, cancelled.first.second}];
      mark = std::max(mark, cancelled.second);
    }
  }
  std::vector<OrderRecord> left;
  for (size_t index = 0; index < standing_.size(); ++index) {
    OrderRecord& record = standing_[index];
    if (!isCancelled(index)) {
      left.push_back(std::move(record));
    } else if (record.status != OrderStatus::Waiting) {
      record.standing = false;
      seat_.orders.push_back(std::move(record));
    }
  }
  std::ranges::move(left, std::back_inserter(seat_.orders));
}

}  // namespace pbml::host
