#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "host/engine/bots/search.hpp"
#include "host/engine/bots/strategy.hpp"
#include "host/engine/bots/transcript.hpp"
#include "host/engine/rules/rules.hpp"
#include "vm/observer.hpp"

namespace pbml::host {

enum class BotNotice : uint8_t { NothingListable, SeesSecrets, PlayoutFailed };

/// What the host should hear once, in words.
using BotNotices = std::map<BotNotice, std::string>;

/// The built-in bots of one game.
class Bots : public Strategist, private vm::Console {
 public:
  /// The rules must outlive it. A search uses `jobs` threads.
  Bots(const Rules& rules, Strategies strategies, int jobs);

  std::optional<std::vector<std::string>> choose(vm::Game& game, const Seat& seat, Occasion occasion) override;

  /// Of the choices since the last call.
  Transcript takeTranscript() { return std::exchange(transcript_, {}); }
  const BotNotices& notices() const { return notices_; }
  /// The notices that it has not given before.
  std::vector<std::string> takeNews();

 private:
  /// Leaves the orders in `lines_`.
  void chooseLines(const Chooser::Request& request);
  void search(Chooser::Request request, int64_t playouts);
  void lookForSecrets(vm::Ref player, const std::string& name);
  void warn(const Diagnostic& warning) override { game_->warn(warning); }

  const Rules& rules_;
  Strategies strategies_;
  int jobs_;
  Lots lots_;
  Chooser chooser_;
  std::vector<std::string> lines_;
  vm::Game* game_ = nullptr;
  /// Orders are tried on a copy, so that a replay, which tries none, cannot come out otherwise.
  std::unique_ptr<vm::Game> copy_;
  std::unique_ptr<Search> search_;
  Transcript transcript_;
  BotNotices notices_;
  std::set<BotNotice> told_;
};

}  // namespace pbml::host
