#include "host/frontends/workbench/difference.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/frontends/inspect/deed_text.hpp"
#include "vm/world/text.hpp"

namespace pbml::workbench {

namespace {

std::optional<Difference> orderDifference(const host::Session& before, const host::Session& after) {
  const auto outcomeOf = [](const host::OrderRecord& order) {
    return order.status == host::OrderStatus::Refused ? "refused: " + order.reason : "accepted";
  };
  for (host::SeatId seat = 0; seat < std::min(before.seats().size(), after.seats().size()); ++seat) {
    const std::string& name = after.seats()[seat].name;
    const std::vector<host::OrderRecord>& old = before.seats()[seat].orders;
    const std::vector<host::OrderRecord>& now = after.seats()[seat].orders;
    for (size_t line = 0; line < std::min(old.size(), now.size()) && old[line].text == now[line].text; ++line) {
      if (old[line].status != now[line].status)
        return Difference{.text = fmt::format("{}'s order `{}` is now {}", name, now[line].text, outcomeOf(now[line]))};
    }
  }
  return std::nullopt;
}

std::optional<Difference> attributeDifference(vm::Game& before, vm::Ref old, vm::Game& after, vm::Ref object) {
  const std::vector<Field>& fields = after.world().declarationOf(object).fields;
  const Class& oldType = before.world().declarationOf(old);
  for (FieldId field = 0; field < fields.size(); ++field) {
    const FieldId oldField = oldType.findField(fields[field].name);
    if (oldField == kNone || !host::isNamedInCode(fields[field])) continue;
    const TypeId type = fields[field].type;
    const TypeId formerType = oldType.fields[oldField].type;
    const vm::Slot was = before.read(old, oldField);
    const vm::Slot is = after.read(object, field);
    if (vm::valueText(before.program(), before.world().layout(), formerType, was) ==
        vm::valueText(after.program(), after.world().layout(), type, is))
      continue;
    return Difference{0, after.world().idOf(object), fields[field].name,
                      fmt::format("`{}` of {} was {}, and is now {}", fields[field].name,
                                  after.world().describe(object), host::shortValueText(before.world(), formerType, was),
                                  host::shortValueText(after.world(), type, is))};
  }
  return std::nullopt;
}

std::optional<Difference> objectDifference(vm::Game& before, vm::Game& after) {
  for (int64_t id = 0; id < std::max(before.world().nextId, after.world().nextId); ++id) {
    const vm::Ref old = before.world().find(id);
    const vm::Ref object = after.world().find(id);
    if (old == vm::kNull && object == vm::kNull) continue;
    if (object == vm::kNull) return Difference{.text = before.world().describe(old) + " is no longer there"};
    if (old == vm::kNull) return Difference{.id = id, .text = after.world().describe(object) + " is new"};
    if (std::optional<Difference> found = attributeDifference(before, old, after, object)) return found;
  }
  return std::nullopt;
}

std::optional<Difference> differenceOf(host::Session& before, host::Session& after) {
  if (std::optional<Difference> found = orderDifference(before, after)) return found;
  if (std::optional<Difference> found = objectDifference(before.game(), after.game())) return found;
  if (before.isOver() != after.isOver())
    return Difference{.text = after.isOver() ? "the game now ends" : "the game no longer ends"};
  if (before.waitingStep() != after.waitingStep()) return Difference{.text = "the turn waits at another place"};
  const auto [old, now] = std::ranges::mismatch(before.state().messages, after.state().messages);
  if (now != after.state().messages.end())
    return Difference{.text = fmt::format("there is a new message: {}", now->text)};
  if (old != before.state().messages.end()) return Difference{.text = fmt::format("a message is gone: {}", old->text)};
  return std::nullopt;
}

}  // namespace

std::optional<Difference> firstDifference(storage::StoredGame& before, storage::StoredGame& after) {
  const std::vector<storage::Entry> old = before.database().entriesFromTurn(0);
  const std::vector<storage::Entry> now = after.database().entriesFromTurn(0);
  for (size_t index = 0; index < std::min(old.size(), now.size()); ++index) {
    const std::unique_ptr<storage::Position> was = before.history().after(old[index]);
    std::optional<Difference> found = after.history().after(now[index])->with([&](host::Session& session) {
      return differenceOf(was->session(), session);
    });
    if (!found) continue;
    found->entry = now[index].id;
    found->text = fmt::format(
        "{}, {}", now[index].turn == 0 ? "in the set-up" : fmt::format("in turn {}", now[index].turn), found->text);
    return found;
  }
  return std::nullopt;
}

}  // namespace pbml::workbench
