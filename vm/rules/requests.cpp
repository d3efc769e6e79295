#include "vm/rules/requests.hpp"

#include "core/text/typed_text.hpp"
#include "vm/value/string.hpp"

namespace pbml::vm {

namespace {

void renumber(GameState& state, Ref object) {
  const ClassId type = state.world.classOf(object);
  if (!state.world.isLive(object) || type == kWorldClass || type == kPlayerClass) return;
  if (state.witness != nullptr) state.witness->erase(object);
  if (!state.program.hidesIds()) return;
  state.world.renumber(object);
  state.triggers.noteChange(state.world.layout()[type].column(state.program.classes[type].numberField), object);
}

}  // namespace

std::vector<std::pair<Ref, Ref>> objectsShown(Journals journals) {
  std::vector<std::pair<Ref, Ref>> shown;
  for (const Journal* journal : journals) {
    for (const Request& request : journal->requests) {
      if (request.kind == Request::Kind::Show) shown.emplace_back(request.player, request.number);
    }
  }
  return shown;
}

void applyRequests(GameState& state, Journals journals) {
  Progress& progress = state.progress;
  Outbox& outbox = state.outbox;
  std::vector<CompetingSet> activePlayers;
  uint64_t latestChooser = 0;
  for (const Journal* journal : journals) {
    for (const Request& request : journal->requests) {
      const std::string_view text = asText(request.text);
      switch (request.kind) {
        case Request::Kind::Tell:
          outbox.messages.push_back({request.player, std::string(asText(request.heading)), std::string(text)});
          break;
        case Request::Kind::Reply:
          outbox.replies.push_back({request.player, request.number, std::string(text), request.order});
          break;
        case Request::Kind::Record: outbox.records.push_back({std::string(text), asFloat(request.number)}); break;
        case Request::Kind::Ask: insertSorted(progress.asked, request.player); break;
        case Request::Kind::SkipPhase:
          insertSorted(progress.skippedPhases, static_cast<PhaseId>(request.number));
          break;
        case Request::Kind::RemovePlayer: insertSorted(progress.leaving, request.player); break;
        case Request::Kind::End:
          progress.ending = true;
          if (request.player != kNull) insertSorted(progress.winners, request.player);
          break;
        case Request::Kind::Show: break;
        case Request::Kind::Renumber: renumber(state, request.number); break;
        case Request::Kind::Alias:
          progress.aliases[{request.player, keyOf(text)}] = {request.number, state.world.classOf(request.number),
                                                             state.world.numberOf(request.number)};
          break;
        case Request::Kind::SetActivePlayer:
          if (std::exchange(latestChooser, request.actor) != request.actor) activePlayers.emplace_back();
          activePlayers.back() = {request.player, request.span};
          break;
      }
    }
  }
  if (activePlayers.empty()) return;
  ConflictResolver resolver(state);
  progress.nextActivePlayer = resolver.choose({kNone, state.linked.layout.worldRef()}, kPlayerType, activePlayers);
  resolver.report(state);
}

}  // namespace pbml::vm
