#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "host/engine/orders/resolver.hpp"

namespace pbml::host {

/// One player's standing orders while a sheet is read, which may add to them and cancel them. Its methods throw
/// `Refusal`.
class StandingOrders {
 public:
  StandingOrders(const Vocabulary& vocabulary, Resolver& resolver, int64_t playerId)
      : vocabulary_(vocabulary), resolver_(resolver), playerId_(playerId) {}

  /// Takes one that was given before this sheet.
  void keep(OrderRecord record);

  /// Takes a `repeat` line. It replaces one like it from before this sheet, so sending a file again doubles nothing.
  void repeat(OrderRecord& record);

  /// Takes what follows `cancel`.
  void cancel(std::string_view what);

  bool empty() const { return records_.empty(); }

  /// Calls `visit(record, stands, isNew)` for each, oldest first.
  template <typename Visit>
  void finish(Visit visit) {
    findCancelledObjects();
    for (size_t index = 0; index < records_.size(); ++index)
      visit(records_[index], !isCancelled(index), index >= earlier_);
  }

 private:
  /// A subject's id or name, a command, and the key of the rest.
  using Likeness = std::tuple<std::string, const Verb*, std::string>;

  Likeness likenessOf(const Sentence& sentence, std::optional<int64_t> subject) const;
  void indexEarlier();
  void replaceEarlier(const Sentence& sentence, const OrderRecord& record);
  void findCancelledObjects();
  bool isCancelled(size_t index);

  const Vocabulary& vocabulary_;
  Resolver& resolver_;
  int64_t playerId_;
  std::vector<OrderRecord> records_;

  /// How many were given before this sheet. These are indexed at the first `repeat`, newest first.
  size_t earlier_ = 0;
  std::map<Likeness, std::vector<size_t>> earlierByLikeness_;
  std::vector<bool> replaced_;
  size_t replacedCount_ = 0;
  size_t bytes_ = 0;

  // A `cancel` is noted with the number of standing orders that were given before it, and all take effect in one sweep.
  size_t cancelledAll_ = 0;
  std::map<const Verb*, size_t> cancelledByVerb_;
  /// By the key of a name, whether it is quoted, and the key of a path of devices; then by an id and such a path.
  std::map<std::tuple<std::string, bool, std::string>, size_t> cancelledByAddress_;
  std::map<std::pair<int64_t, std::string>, size_t> cancelledByObject_;
};

}  // namespace pbml::host
