#include "host/engine/orders/intake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/format.h>
#include <numeric>
#include <span>
#include <unordered_map>
#include "core/text/nearest_name.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/value/fault.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {
namespace {

const StepRange& stepsCalled(const Vocabulary& vocabulary, std::string_view word) {
  if (const StepRange* range = vocabulary.findSteps(word)) return *range;
  throw Refusal(fmt::format("there is no phase or step {}{}", echo(word),
                            suggestion(nearestName(word, vocabulary.stepNames().words()))));
}

}  // namespace

void refuse(OrderRecord& record, std::string reason) {
  record.status = OrderStatus::Refused;
  record.reason = std::move(reason);
}

void refuse(OrderRecord& record, const Refusal& refusal) { refuse(record, withAdvice(refusal.what(), record.order())); }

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
    if (record.standing) standing_.keep(record);
  }
  std::erase_if(seat_.orders, [](const OrderRecord& record) { return record.standing; });
  firstNew_ = seat_.orders.size();
}

void OrderIntake::fileAll(std::span<const SheetLine> lines, const std::string& objection) {
  if (!objection.empty()) {
    refuse(seat_.orders.emplace_back(), objection);
    return;
  }
  seat_.orders.reserve(seat_.orders.size() + std::min(lines.size(), kMaxOrders));
  for (const SheetLine& line : lines) {
    if (!file(line)) return;
  }
}

bool OrderIntake::file(const SheetLine& line) {
  OrderRecord record{line.number, line.text, line.meaning};
  if (!line.fault.empty()) {
    refuse(record, line.fault);
  } else if (!line.isInUsualNotation && !rewrite(record)) {
    return true;
  }
  const bool isWithinLimit = ++ordersFiled_ <= kMaxOrders;
  if (!isWithinLimit) refuse(record, tooManyOrders());
  try {
    if (record.status == OrderStatus::Waiting && !interpret(record)) return true;
  } catch (const Refusal& refusal) {
    refuse(record, refusal);
  }
  seat_.orders.push_back(std::move(record));
  return isWithinLimit;
}

std::optional<OrderRecord> OrderIntake::readAtStop(const SheetLine& line) {
  OrderRecord record{static_cast<int64_t>(seat_.orders.size()) + 1, line.text, line.meaning};
  if (!line.fault.empty()) {
    refuse(record, line.fault);
    return record;
  }
  try {
    if (!line.isInUsualNotation && !rewrite(record)) return std::nullopt;
    if (record.status != OrderStatus::Waiting) return record;
    const Keyword keyword = keywordOf(record.order());
    if (keyword == Keyword::Repeat || keyword == Keyword::Cancel) return std::nullopt;
    interpret(record);
    if (record.kind == OrderKind::Step) {
      if (!resolver_.needsPriority(resolver_.parse(record))) return std::nullopt;
      record.kind = OrderKind::Priority;
    }
  } catch (const Refusal& refusal) {
    refuse(record, refusal);
  }
  return record;
}

bool OrderIntake::rewrite(OrderRecord& record) {
  const Method* hook = vocabulary_.hook(Hook::RewriteOrder);
  if (hook == nullptr || meansNoOrders(record.order()) || vocabulary_.meansNoAnswer(record.order())) return true;
  try {
    const std::array line = {vm::Value::cell(vm::makeString(record.order()))};
    std::string meaning = cleanLine(vm::asText(game_.call(sender_.player, *hook, line, 0, &steps_).slot()));
    if (meaning.empty()) return false;
    record.meaning = meaning == record.text ? "" : std::move(meaning);
  } catch (const vm::Fault& fault) {
    if (fault.outOfMemory) throw;
    const bool hasReason = fault.refusal && !fault.refusal->empty();
    if (!hasReason) errors_.push_back({seat_.name, record.line, fault.diagnostic()});
    refuse(record, hasReason ? *fault.refusal : std::string(kFailedInRules));
  }
  return true;
}

bool OrderIntake::meansNoOrders(std::string_view line) const {
  return hasKey(line, "no orders") && vocabulary_.findVerb("no") == nullptr;
}

bool OrderIntake::interpret(OrderRecord& record) {
  const std::string_view line = record.order();
  switch (keywordOf(line)) {
    case Keyword::None:
      if (meansNoOrders(line)) {
        takeBackQueued();
        break;
      }
      record.kind = vocabulary_.isAnswer(line) || vocabulary_.meansNoAnswer(line) ? OrderKind::Answer : OrderKind::Step;
      return true;
    case Keyword::Pass:
      passTarget(vocabulary_, line);
      record.kind = OrderKind::Pass;
      return true;
    case Keyword::Repeat: standing_.repeat(record); return false;
    case Keyword::Cancel: standing_.cancel(afterKeyword(line)); break;
    case Keyword::Stops: setStops(afterKeyword(line)); break;
    case Keyword::Orders:
      throw Refusal("a header is `orders`, then the name of a player of this game, then their token");
    case Keyword::Turn: throw Refusal("`turn` takes the number of the turn, and nothing else");
    case Keyword::End: throw Refusal("`end` stands alone on its line");
  }
  record.status = OrderStatus::Accepted;
  return true;
}

void OrderIntake::takeBackQueued() {
  for (OrderRecord& earlier : std::span(seat_.orders).first(firstNew_)) {
    if (earlier.status == OrderStatus::Waiting && earlier.kind != OrderKind::Step) refuse(earlier, "you took it back");
  }
  seat_.passUntil.clear();
  seat_.passingSince.clear();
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

std::vector<OrderRecord> OrderIntake::finish(bool isFirstBatch) {
  if (firstNew_ == 0 && standing_.empty()) return {};
  // The orders that the rules have met before keep their numbers, and then those that the player has just numbered.
  constexpr size_t kEarlierBatch = 0;
  constexpr size_t kThisBatch = 1;
  constexpr size_t kEarlierTurn = 2;
  std::vector<size_t> batches(firstNew_, kEarlierBatch);
  batches.resize(seat_.orders.size(), kThisBatch);
  std::vector<OrderRecord> left;
  std::vector<size_t> batchesOfLeft;
  std::vector<OrderRecord> cancelled;
  standing_.finish([&](OrderRecord& record, bool stands, bool isNew) {
    if (stands) {
      left.push_back(std::move(record));
      const size_t earlier = isFirstBatch ? kEarlierTurn : kEarlierBatch;
      batchesOfLeft.push_back(isNew ? kThisBatch : earlier);
    } else if (record.status != OrderStatus::Waiting) {
      record.standing = false;
      seat_.orders.push_back(std::move(record));
      batches.push_back(kEarlierBatch);
    } else if (isNew) {
      cancelled.push_back(std::move(record));
    }
  });
  std::ranges::move(left, std::back_inserter(seat_.orders));
  batches.insert(batches.end(), batchesOfLeft.begin(), batchesOfLeft.end());
  if (std::ranges::any_of(batches, [](size_t batch) { return batch != kThisBatch; })) renumberClashingLines(batches);
  return cancelled;
}

// The rules reply to an order by its number, so two orders may share one only if they come from the same line.
void OrderIntake::renumberClashingLines(std::span<const size_t> batches) {
  std::vector<size_t> indexes(batches.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  std::ranges::stable_sort(indexes, {}, [&](size_t index) { return batches[index]; });
  int64_t highest = 0;
  for (const OrderRecord& record : seat_.orders) highest = std::max(highest, record.lineForRules());
  std::unordered_map<int64_t, size_t> holders;
  for (const size_t index : indexes) {
    OrderRecord& record = seat_.orders[index];
    if (!record.isCommand() || record.status == OrderStatus::Refused) continue;
    const size_t holder = holders.try_emplace(record.lineForRules(), index).first->second;
    const bool isOfSameLine = batches[holder] == batches[index] && seat_.orders[holder].text == record.text;
    if (batches[index] != 0 && !isOfSameLine) record.renumberedLine = ++highest;
  }
}

}  // namespace pbml::host
