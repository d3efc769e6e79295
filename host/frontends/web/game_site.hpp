#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "host/frontends/web/api.hpp"
#include "host/frontends/web/gate.hpp"
#include "host/frontends/web/lookout.hpp"
#include "host/frontends/web/turn_signal.hpp"
#include "host/frontends/web/workers.hpp"

namespace pbml::web {

class ListenError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A game's web page and routes. The thread that makes this and calls `run` runs the turns. Requests that read and
/// those that bring orders have threads of their own, so that neither a turn nor a long sheet holds up a reader.
class GameSite : private Site {
 public:
  GameSite(storage::StoredGame& game, Pace pace, HostConsole console);
  GameSite(const GameSite&) = delete;
  GameSite& operator=(const GameSite&) = delete;
  ~GameSite() override;

  /// Returns the port. Throws `ListenError`, and `FileError` if the web module is missing.
  int listen(const std::string& address, int port);
  /// Asks `shouldStop` several times a second.
  void run(const std::function<bool()>& shouldStop);

 private:
  struct Errand;

  std::optional<Response> screen(const Request& request) override;
  void answer(Request request, std::unique_ptr<Reply> reply) override;
  Response refusal(int status) override;

  bool isForAnnex(const Request& request) const;
  void enqueue(const std::shared_ptr<Errand>& errand);
  Response answerSafely(const Route& route, const Call& call);
  std::vector<std::unique_ptr<storage::StoredGame>> openGames(size_t count) const;
  void learnTokens();
  /// Catches up with other programs that work on the game. Returns whether it ran a turn.
  bool keepHouse();

  storage::StoredGame& game_;
  HostConsole console_;
  Timekeeper timekeeper_;
  Gate gate_;
  storage::FileStamp stampOfTokens_ = {};
  TurnSignal turnSignal_;
  std::string latestComplaint_;
  Workers readers_;
  Workers orderTakers_;
  Lookout lookout_;
  std::unique_ptr<Server> server_;
};

}  // namespace pbml::web
