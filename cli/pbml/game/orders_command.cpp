#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "core/json/writer.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/choices/legal_orders.hpp"
#include "host/engine/orders/sheet.hpp"

namespace pbml::cli {

namespace {

std::string asJson(const host::LegalOrders& legal, int64_t turn) {
  std::string text;
  JsonWriter json(text, JsonLayout::Lines);
  const auto writeOrder = [&](const host::WrittenOrder& order) {
    json.object([&] {
      json.member("text", order.text);
      json.member("subject", order.subject);
      json.member("command", order.command->name);
      json.member("arguments", order.arguments);
    });
  };
  json.object([&] {
    json.member("turn", turn);
    json.member("complete", legal.complete);
    json.key("orders").listOfLines(legal.orders, writeOrder, JsonLayout::Compact);
  });
  return text + '\n';
}

class OrdersCommand : public GameCommand {
 public:
  OrdersCommand() : GameCommand("orders", "List the orders that a player could give now") {
    argument("PLAYER", "Whose orders", player_).required();
    option("--format", "FORMAT", "One order on each line, or JSON (default text)", format_).oneOf({"text", "json"});
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    const std::string player = game.seatNamed(player_, game.entry()).name;
    game.inspect([&](host::Session& session) {
      host::OrderBuilder builder;
      session.openBuilder(builder, host::findSeat(session.seats(), player).value());
      show(host::listLegalOrders(builder), session.turnToOrder(), player);
    });
    return ExitStatus::Done;
  }

  void show(const host::LegalOrders& legal, int64_t turn, const std::string& player) const {
    if (format_ == "json") return writeOutput(asJson(legal, turn));
    std::string text;
    for (const host::WrittenOrder& order : legal.orders) text += escapeForTerminal(order.text) + '\n';
    writeOutput(text);
    if (!legal.complete)
      writeWarnings({fmt::format("there are too many to list; these are the first {}", legal.orders.size())});
    if (legal.complete && legal.orders.empty())
      writeMessage(fmt::format("{} has no order that can be listed now.\n", player));
  }

  std::string player_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> ordersCommand() { return std::make_unique<OrdersCommand>(); }

}  // namespace pbml::cli
