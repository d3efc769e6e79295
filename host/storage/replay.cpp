#include "host/storage/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/engine/snapshot/stream.hpp"

namespace pbml::storage {
namespace {

std::string wholeDump(Position& position) {
  std::string text;
  position.with(
      [&](host::Session& session) { snapshot::dump(session, [&](std::string_view piece) { text += piece; }); });
  return text;
}

std::string lineAround(std::string_view text, size_t offset) {
  constexpr size_t kShownCharacters = 400;
  const std::string_view rest = text.substr(text.substr(0, offset).rfind('\n') + 1);
  const std::string_view line = rest.substr(0, rest.find('\n'));
  return abbreviate(line.substr(std::min(line.find_first_not_of(' '), line.size())), kShownCharacters);
}

/// Nothing if they are equal. Snapshots of equal games can still differ, if two releases wrote them.
std::optional<std::string> firstDifference(Position& stored, Position& replayed) {
  const std::string before = wholeDump(stored);
  const std::string now = wholeDump(replayed);
  if (before != now) {
    const auto offset = static_cast<size_t>(std::ranges::mismatch(before, now).in1 - before.begin());
    return fmt::format("the state differs\n  stored:   {}\n  replayed: {}", lineAround(before, offset),
                       lineAround(now, offset));
  }
  if (stored.session().state() != replayed.session().state()) return "messages or the outcomes of orders differ";
  return std::nullopt;
}

}  // namespace

bool canBeDoneAgain(const Database& database, const Entry& entry) {
  return entry.kind == EntryKind::New || (entry.kind != EntryKind::Load && entry.id != database.firstEntry().id);
}

std::optional<std::string> replay(const Database& database, History& history, const Entry& entry) {
  if (!canBeDoneAgain(database, entry)) {
    history.after(entry);
    return std::nullopt;
  }
  const std::unique_ptr<Position> position = history.before(entry);
  try {
    history.reenact(entry, *position);
    if (snapshot::sameContent(position->with(snapshot::save), database.snapshot(entry.id))) return std::nullopt;
  } catch (const RulesFailure& failure) {
    const Diagnostic& error = failure.diagnostics().front();
    return fmt::format("it now ends in a run-time error: {}", error.message);
  } catch (const snapshot::DataLoss& loss) {
    return loss.what();
  } catch (const Refusal& refusal) {
    return refusal.what();
  } catch (const snapshot::BadState& error) {
    database.throwBadSnapshot(entry, error);
  }
  if (entry.byEarlierRelease) position->session().restore(snapshot::asInFormat1(position->session().state()));
  return firstDifference(*history.after(entry), *position);
}

}  // namespace pbml::storage
