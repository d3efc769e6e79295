#include "host/frontends/web/game_site.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "host/frontends/modules/load.hpp"
#include "host/frontends/web/assets.hpp"
#include "host/frontends/web/message_routes.hpp"
#include "host/frontends/web/orders_routes.hpp"

namespace pbml::web {
namespace {

constexpr std::chrono::milliseconds kHousekeepingInterval(250);
/// One player can keep one of each kind busy.
constexpr size_t kThreadsOfEachKind = 2;

std::vector<std::pair<std::string, std::string>> safetyHeaders(bool framesItself) {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
           "base-uri 'none'; form-action 'none'; " +
               std::string(framesItself ? "frame-src 'self'; frame-ancestors 'self'" : "frame-ancestors 'none'")},
          {"Referrer-Policy", "no-referrer"},
          {"X-Content-Type-Options", "nosniff"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Cache-Control", "no-store"}};
}

const Route* routeFor(const Request& request) {
  const auto found = std::ranges::find_if(
      routes(), [&](const Route& route) { return route.path == request.path && route.method == request.method; });
  return found == routes().end() ? nullptr : &*found;
}

}  // namespace

/// A request on its way to an answer. Until then its ticket counts against its player.
struct GameSite::Errand {
  Errand(Gate& gate, const std::string& sender, Request asked, std::unique_ptr<Reply> answer,
         Lookout::Clock::time_point limit)
      : ticket(gate, sender), player(sender), request(std::move(asked)), reply(std::move(answer)), heldUntil(limit) {}

  Gate::Ticket ticket;
  std::string player;
  Request request;
  std::unique_ptr<Reply> reply;
  Lookout::Clock::time_point heldUntil;
};

GameSite::GameSite(storage::StoredGame& game, Pace pace, HostConsole console)
    : game_(game),
      console_(std::move(console)),
      timekeeper_(game, std::move(pace), console_),
      readers_(openGames(kThreadsOfEachKind)),
      orderTakers_(openGames(kThreadsOfEachKind)),
      lookout_({game.folder().database(), game.folder().inbox()}) {
  learnTokens();
  timekeeper_.setClock();
  turnSignal_.raise();
}

GameSite::~GameSite() {
  lookout_.stop();
  orderTakers_.stop();
  readers_.stop();
  server_.reset();
}

std::vector<std::unique_ptr<storage::StoredGame>> GameSite::openGames(size_t count) const {
  std::vector<std::unique_ptr<storage::StoredGame>> games(count);
  std::ranges::generate(games, console_.openGame);
  return games;
}

int GameSite::listen(const std::string& address, int port) {
  std::string failure;
  server_ = host::loadModule<WebModule>().serve(
      {address, port, host::kMaxOrderBytes, safetyHeaders(console_.annex != nullptr)}, *this, failure);
  if (!server_) throw ListenError(fmt::format("cannot listen on port {} of {}: {}", port, address, failure));
  return server_->port();
}

void GameSite::run(const std::function<bool()>& shouldStop) {
  while (!shouldStop()) {
    turnSignal_.lookWithin(kHousekeepingInterval, [&] {
      // Turns that need no orders follow one another at once.
      while (keepHouse() && !shouldStop()) {
      }
    });
  }
}

void GameSite::learnTokens() {
  const storage::FileStamp stamp = storage::stampOf(game_.folder().database());
  if (stamp == stampOfTokens_) return;
  game_.database().reopenIfReplaced();
  std::map<std::string, std::string> tokens;
  for (const storage::SeatRow& seat : game_.database().seats(game_.entry().id))
    tokens[seat.name] = game_.database().token(seat.name);
  gate_.setTokens(std::move(tokens));
  stampOfTokens_ = stamp;
}

bool GameSite::keepHouse() {
  try {
    learnTokens();
    const bool ran = timekeeper_.look();
    if (ran) lookout_.noteChange();
    latestComplaint_.clear();
    return ran;
  } catch (const std::exception& failure) {
    if (std::exchange(latestComplaint_, failure.what()) == failure.what()) return false;
    console_.complain(failure);
    lookout_.noteChange();
    return false;
  }
}

bool GameSite::isForAnnex(const Request& request) const {
  return console_.annex != nullptr &&
         std::ranges::any_of(kAnnexPaths, [&](std::string_view start) { return request.path.starts_with(start); });
}

std::optional<Response> GameSite::screen(const Request& request) {
  if (isForAnnex(request)) return console_.annex->screen(request);
  if (request.method == "GET") {
    if (std::optional<Response> asset = assetAt(request.path)) return asset;
  }
  if (!gate_.playerOf(request.authorization)) return refusal(401);
  if (routeFor(request) != nullptr) return std::nullopt;
  return refusal(std::ranges::find(routes(), request.path, &Route::path) == routes().end() ? 404 : 405);
}

void GameSite::answer(Request request, std::unique_ptr<Reply> reply) {
  if (isForAnnex(request)) return console_.annex->answer(std::move(request), std::move(reply));
  const std::optional<std::string> player = gate_.playerOf(request.authorization);
  if (!player) return reply->send(refusal(401));
  constexpr std::chrono::seconds kLongestHold(10);
  const auto errand = std::make_shared<Errand>(gate_, *player, std::move(request), std::move(reply),
                                               Lookout::Clock::now() + kLongestHold);
  if (!errand->ticket.isValid()) return errand->reply->send(refusal(429));
  enqueue(errand);
}

void GameSite::enqueue(const std::shared_ptr<Errand>& errand) {
  Workers& workers = errand->request.method == "GET" ? readers_ : orderTakers_;
  workers.add(errand->player, [this, errand](storage::StoredGame& game) {
    if (errand->request.method == "GET" && !errand->reply->isAwaited()) return;
    const uint64_t changesSeen = lookout_.changes();
    Response response = answerSafely(*routeFor(errand->request), {errand->request, errand->player, game, timekeeper_});
    if (response.status != kNoNews || Lookout::Clock::now() >= errand->heldUntil)
      return errand->reply->send(std::move(response));
    lookout_.hold(changesSeen, errand->heldUntil, [this, errand] { enqueue(errand); });
  });
}

Response GameSite::answerSafely(const Route& route, const Call& call) {
  try {
    turnSignal_.awaitQuickTurn();
    call.game.database().reopenIfReplaced();
    // The gate may not yet know that the host has shut this token out.
    if (!Gate::holdsToken(call.request.authorization, call.game.token(call.player))) return refusal(401);
    Response response = route.answer(call);
    if (route.answer == postOrders) turnSignal_.raise();
    if (route.answer == postOrders || route.answer == postMessage) lookout_.noteChange();
    return response;
  } catch (const storage::NotFound& error) {
    return errorResponse(404, error.what());
  } catch (const storage::Outdated& error) {
    return errorResponse(412, error.what());
  } catch (const storage::TooOften& error) {
    return errorResponse(429, error.what());
  } catch (const storage::Refusal& error) {
    return errorResponse(409, error.what());
  } catch (const std::exception& failure) {
    console_.complain(failure);
    return refusal(500);
  }
}

Response GameSite::refusal(int status) {
  switch (status) {
    case 401: return errorResponse(status, "the token is missing or wrong; ask the host for your link");
    case 404: return errorResponse(status, "there is no such route");
    case 405: return errorResponse(status, "this route does not take that method");
    case 408: return errorResponse(status, "the request came too slowly");
    case 411: return errorResponse(status, "the request needs a Content-Length");
    case 413: return errorResponse(status, host::oversizeSheet().fault);
    case 415: return errorResponse(status, "send orders without compression");
    case 429: return errorResponse(status, "too many of your requests are waiting");
    case 500: return errorResponse(status, "something went wrong, and nothing was stored; the host has the details");
    case 503: return errorResponse(status, "the server is stopping, and nothing was stored");
    default: return errorResponse(status, "the request cannot be understood");
  }
}

}  // namespace pbml::web
