#include "cli/pbml/orders_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/game_console.hpp"
#include "core/io/file.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entriesInOrder(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

void warnOfUnread(const fs::path& path, std::string_view cause) {
  writeMessage(fmt::format("pbml: warning: {} is not read: {}\n", escapeForTerminal(path.string()), cause));
}

host::OrderSheet readOrdersFile(const fs::path& file, const host::Session& session) {
  try {
    return host::readSheet(readFile(file, host::kMaxOrderBytes), session.seats());
  } catch (const FileError& error) {
    if (error.kind() != FileError::Kind::TooLarge) throw;
    return host::oversizeSheet();
  }
}

}  // namespace

OrdersFolder::OrdersFolder(const std::optional<fs::path>& folder) {
  if (!folder) return;
  for (const fs::path& entry : entriesInOrder(*folder)) {
    const std::optional<int64_t> turn = host::parseCount(entry.filename().string());
    if (!turn || !fs::is_directory(entry)) {
      warnOfUnread(entry, "orders belong in <turn>/<player>.txt");
    } else if (!turns_.emplace(*turn, entry).second) {
      warnOfUnread(entry, "another folder is for the same turn");
    }
  }
}

std::map<host::SeatId, host::OrderSheet> OrdersFolder::read(const host::Session& session) {
  files_.clear();
  std::map<host::SeatId, host::OrderSheet> sheets;
  const auto folder = turns_.find(session.turnToOrder());
  if (folder == turns_.end()) return sheets;
  for (const fs::path& file : entriesInOrder(folder->second)) {
    const std::optional<host::SeatId> seat = host::findSeat(session.seats(), file.stem().string());
    if (!seat || !hasKey(file.extension().string(), ".txt")) {
      warnOfUnread(file, "it is not <player>.txt for any player");
    } else if (!files_.emplace(*seat, file).second) {
      warnOfUnread(file, "another file is for the same player");
    } else {
      sheets.emplace(*seat, readOrdersFile(file, session));
    }
  }
  return sheets;
}

void OrdersFolder::handIn(host::Session& session) {
  for (auto& [seat, sheet] : read(session)) session.handIn(seat, std::move(sheet));
}

std::string OrdersFolder::placeOf(const host::Session& session, host::SeatId seat,
                                  const host::OrderRecord& order) const {
  const auto file = files_.find(seat);
  if (file == files_.end() || order.standing) {
    return fmt::format("turn {}, {}, line {}", session.game().progress().turn, session.seats()[seat].name, order.line);
  }
  return order.line == 0 ? file->second.string() : fmt::format("{}:{}", file->second.string(), order.line);
}

void listRefusals(const host::Session& session, const OrdersFolder& folder) {
  std::string text;
  for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) {
    for (const host::OrderRecord& order : session.seats()[seat].orders) {
      if (order.status != host::OrderStatus::Refused) continue;
      text += escapeForTerminal(fmt::format("{}: refused{}: {}", folder.placeOf(session, seat, order),
                                            order.text.empty() ? "" : ' ' + host::echo(order.text), order.reason));
      text += '\n';
    }
  }
  if (!text.empty()) writeMessage(text);
  writeOrderErrors(session.orderErrors(), session.rules().program());
}

}  // namespace pbml::cli
