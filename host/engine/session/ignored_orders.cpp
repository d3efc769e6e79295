#include "host/engine/session/ignored_orders.hpp"

#include <algorithm>
#include "core/library/hooks.hpp"

namespace pbml::host {

std::vector<CheckedOrder> ignoredOrders(Session& session, SeatId seat, const OrderSheet& sheet) {
  std::vector<CheckedOrder> ignored;
  // A world that reads the whole text gets the lines after `end` too.
  if (!sheet.outside.empty() && session.rules().vocabulary().hook(Hook::RewriteOrders) == nullptr)
    ignored = session.check(seat, {.lines = sheet.outside});
  std::erase_if(ignored, [](const OrderRecord& record) { return record.status != OrderStatus::Accepted; });
  for (OrderRecord& record : ignored) {
    record.status = OrderStatus::Waiting;
    record.reason = "it is ignored, since it is not between the header and `end`";
  }
  if (sheet.secondHeaderLine != 0) {
    // Without its text, which has a token.
    ignored.push_back({{.line = sheet.secondHeaderLine,
                        .text = "orders",
                        .reason = "these further orders are ignored, since they come after `end`; send them alone"}});
  }
  return ignored;
}

}  // namespace pbml::host
