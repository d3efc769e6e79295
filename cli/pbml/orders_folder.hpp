#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "host/engine/session/session.hpp"

namespace pbml::cli {

/// `DIR/<turn>/<player>.txt`. Warns of each file that it does not read.
class OrdersFolder {
 public:
  explicit OrdersFolder(const std::optional<std::filesystem::path>& folder = {});

  /// The sheets for the session's coming turn.
  std::map<host::SeatId, host::OrderSheet> read(const host::Session& session);
  void handIn(host::Session& session);
  /// Where a refusal of the latest turn points.
  std::string placeOf(const host::Session& session, host::SeatId seat, const host::OrderRecord& order) const;

 private:
  std::map<int64_t, std::filesystem::path> turns_;
  std::map<host::SeatId, std::filesystem::path> files_;
};

/// Writes the latest turn's refused orders to standard error, and the run-time errors behind any of them.
void listRefusals(const host::Session& session, const OrdersFolder& folder = OrdersFolder());

}  // namespace pbml::cli
