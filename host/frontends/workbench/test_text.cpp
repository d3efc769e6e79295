#include "host/frontends/workbench/test_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/decode.hpp"
#include "core/text/typed_text.hpp"
#include "host/frontends/inspect/deed_text.hpp"
#include "host/frontends/testing/test_game.hpp"
#include "host/frontends/workbench/play.hpp"
#include "vm/value/string.hpp"
#include "vm/world/text.hpp"

namespace pbml::workbench {

namespace {

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (std::string_view("\"\\{}").find(letter) != std::string_view::npos) literal += '\\';
    literal += letter == '\n' ? "\\n" : std::string(1, letter);
  }
  return literal + '"';
}

/// Nothing for a type whose values are not worth asserting.
std::optional<std::string> literalOf(const Program& program, TypeId id, const std::string& text) {
  const TypeKind kind = program.types[id].kind;
  if (kind == TypeKind::Enum) return program.typeName(id) + "::" + text;
  return kind == TypeKind::Int || kind == TypeKind::Boolean ? std::optional(text) : std::nullopt;
}

/// A test's players have names of their own, so a word that is a player's name is changed with them.
std::string withTestNames(std::string_view line, std::span<const host::Seat> seats) {
  std::string renamed;
  for (size_t start = 0; start < line.size();) {
    const size_t end = std::max(std::min(line.find_first_of(" ,:\"", start), line.size()), start + 1);
    const std::string_view word = line.substr(start, end - start);
    const std::optional<host::SeatId> seat = host::findSeat(seats, word);
    renamed += seat ? host::nameInTests(*seat) : word;
    start = end;
  }
  return renamed;
}

/// Notes the lines of a turn as a test must give them. A bot passes in silence, but a test's player must say so.
class TurnScribe : public host::Strategist {
 public:
  TurnScribe(const host::Session& session, std::vector<std::vector<std::string>>& lines, const Act& act)
      : session_(session), lines_(lines), transcript_(storage::transcriptAmong(act.orders)), recital_(transcript_) {
    for (const storage::StoredOrders& sheet : act.orders) {
      if (sheet.source == storage::kSourceOfBot) continue;
      const host::OrderSheet read = host::readSheet(sheet.bytes, session.seats());
      for (const host::SheetLine& line : read.typed)
        lines[host::findSeat(session.seats(), sheet.player).value()].push_back(line.text);
    }
  }

  std::optional<std::vector<std::string>> choose(vm::Game& game, const host::Seat& seat,
                                                 host::Occasion occasion) override {
    const host::SeatId id = session_.seatOf(game.world().find(seat.playerId));
    conclude(id);
    asked_[id] = {occasion, occasion == host::Occasion::Turn ? 0 : seat.orders.size()};
    return recital_.choose(game, seat, occasion);
  }

  /// Notes what came of the bot's latest occasion.
  void conclude(host::SeatId seat) {
    const auto asked = asked_.extract(seat);
    if (!asked) return;
    const auto [occasion, earlier] = asked.mapped();
    const size_t before = lines_[seat].size();
    for (const host::OrderRecord& order : std::span(session_.seats()[seat].orders).subspan(earlier)) {
      if (order.status != host::OrderStatus::Refused) lines_[seat].push_back(order.text);
    }
    if (lines_[seat].size() == before && occasion != host::Occasion::Turn)
      lines_[seat].emplace_back(occasion == host::Occasion::Priority ? "pass" : host::kNoAnswer);
  }

 private:
  const host::Session& session_;
  std::vector<std::vector<std::string>>& lines_;
  host::Transcript transcript_;
  host::Recital recital_;
  /// The occasion, and how many orders the bot had before it.
  std::map<host::SeatId, std::pair<host::Occasion, size_t>> asked_;
};

std::string turnAsCode(const host::Session& session, std::vector<std::vector<std::string>>& lines) {
  std::string code;
  for (host::SeatId seat = 0; seat < lines.size(); ++seat) {
    std::vector<std::string> renamed;
    for (const std::string& line : std::exchange(lines[seat], {}))
      renamed.push_back(withTestNames(line, session.seats()));
    if (!renamed.empty())
      code += fmt::format("  Test::orders({}, {});\n", host::nameInTests(seat),
                          stringLiteral(fmt::format("{}", fmt::join(renamed, "\n"))));
  }
  return code + "  Test::turn();\n";
}

std::string assertionsOn(host::Session& session) {
  vm::Game& game = session.game();
  std::string code;
  const auto assertOn = [&](const std::string& name, vm::Ref object) {
    const std::vector<Field>& fields = game.world().declarationOf(object).fields;
    for (FieldId id = 0; id < fields.size(); ++id) {
      const std::optional<std::string> literal =
          literalOf(game.program(), fields[id].type,
                    vm::valueText(game.program(), game.world().layout(), fields[id].type, game.read(object, id)));
      if (literal && host::isNamedInCode(fields[id]))
        code += fmt::format("  assert {}.{} == {};\n", name, fields[id].name, *literal);
    }
  };
  for (host::SeatId seat = 0; seat < session.seats().size(); ++seat)
    assertOn(host::nameInTests(seat), session.player(seat));
  assertOn("world", game.world().layout().worldRef());
  std::vector<std::string> winners;
  for (const vm::Ref winner : game.progress().winners) winners.push_back(host::nameInTests(session.seatOf(winner)));
  if (!winners.empty()) code += fmt::format("  assert Test::winners() == [{}];\n", fmt::join(winners, ", "));
  return code;
}

std::string settingsOf(const host::Session& session, const vm::OptionValues& options) {
  const Program& program = session.rules().program();
  std::vector<std::string> settings;
  if (session.seats().size() != 2) settings.push_back(fmt::format("players: {}", session.seats().size()));
  for (const Option& option : program.options) {
    if (!options.contains(option.name)) continue;
    const TypeId type = program.constants[option.constant].type;
    const std::string text = session.rules().image().optionValues().at(option.name);
    settings.push_back(
        fmt::format("{}: {}", option.name,
                    type == kStringType ? stringLiteral(text) : literalOf(program, type, text).value_or(text)));
  }
  return settings.empty() ? "" : fmt::format(" ({})", fmt::join(settings, ", "));
}

}  // namespace

std::string playAsTest(storage::StoredGame& game, const std::string& title, const vm::OptionValues& options) {
  const std::unique_ptr<storage::Position> position = game.history().after(game.database().firstEntry());
  host::Session& session = position->session();
  std::string code = fmt::format("test {}{} {{\n", stringLiteral(title), settingsOf(session, options));
  for (host::SeatId seat = 0; seat < session.seats().size(); ++seat)
    code += fmt::format("  var {} = all(Player)[{}];\n", host::nameInTests(seat), seat);
  std::string assertions = position->with(assertionsOn);
  std::vector<std::vector<std::string>> lines(session.seats().size());
  for (const Act& act : playOf(game.database())) {
    if (act.entry.kind != storage::EntryKind::Run) {
      game.history().reenact(act.entry, *position);
      continue;
    }
    TurnScribe scribe(session, lines, act);
    game.history().runTurn(*position, act.orders, scribe);
    for (host::SeatId seat = 0; seat < lines.size(); ++seat) scribe.conclude(seat);
    if (session.isWaiting()) continue;
    code += turnAsCode(session, lines);
    assertions = position->with(assertionsOn);
  }
  return code + assertions + "}\n";
}

}  // namespace pbml::workbench
