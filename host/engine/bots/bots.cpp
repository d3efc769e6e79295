#include "host/engine/bots/bots.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/diagnostics/render.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/typed_text.hpp"
#include "host/engine/choices/legal_orders.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/world/random.hpp"

namespace pbml::host {

namespace {

bool hasListableCommand(const Program& program) {
  for (const Class& type : program.classes) {
    if (!type.questions.empty()) return true;
    for (const Command& command : type.commands) {
      if (isListable(program, command)) return true;
    }
  }
  return false;
}

/// Words for something that the player cannot see, or empty.
std::string secretFrom(vm::Game& game, vm::Ref player) {
  const std::vector<Class>& classes = game.program().classes;
  for (ClassId type = 0; type < classes.size(); ++type) {
    for (const vm::Ref object : game.world().live(type)) {
      const bool isSeen = game.sees(player, object);
      if (!isSeen && type != kWorldClass && type != kPlayerClass) return "a " + classes[type].name;
      for (FieldId field = 0; field < classes[type].fields.size(); ++field) {
        const Field& declared = classes[type].fields[field];
        if (declared.span.valid() && declared.kind <= FieldKind::Stat &&
            !(isSeen && game.seesField(player, object, field)))
          return fmt::format("`{}.{}`", classes[type].name, declared.name);
      }
    }
  }
  return {};
}

std::string noticeOf(const PlayoutError& error, const std::string& bot, const vm::Game& game) {
  constexpr size_t kMostOrdersShown = 100;
  std::string text =
      fmt::format("in turn {}, {}'s search met an error in a game that it imagined; the real game is unharmed:\n{}",
                  game.progress().turn, bot, renderText(error.diagnostic, {"", game.program().sources.files}));
  if (!error.story.empty()) text += "The imagined orders were:\n";
  for (const std::string& line : std::span(error.story).first(std::min(error.story.size(), kMostOrdersShown)))
    text += fmt::format("  {}\n", escapeForTerminal(line));
  if (error.story.size() > kMostOrdersShown)
    text += fmt::format("  and {} more\n", error.story.size() - kMostOrdersShown);
  return text + "To meet it in a game that can be traced, give those orders, or run `pbml sim` with `random` bots";
}

}  // namespace

Bots::Bots(const Rules& rules, Strategies strategies, int jobs)
    : rules_(rules),
      strategies_(std::move(strategies)),
      jobs_(jobs),
      chooser_(rules.vocabulary(), lots_, [this](const OrderBuilder& builder, const vm::Draft& draft) {
        lines_.push_back(cleanLine(writeOrder(builder.game().world(), builder.player(), draft).text));
      }) {}

std::optional<std::vector<std::string>> Bots::choose(vm::Game& game, const Seat& seat, Occasion occasion) {
  const auto named = strategies_.find(seat.name);
  const Strategy strategy = named == strategies_.end() ? Strategy() : named->second;
  if (strategy.kind == Strategy::Kind::World && rules_.hasBot()) return std::nullopt;

  game_ = &game;
  if (!copy_) {
    vm::GameOptions options = game.optionsForFork();
    options.console = this;
    copy_ = std::make_unique<vm::Game>(game.image(), options);
    if (!hasListableCommand(game.program())) {
      notices_[BotNotice::NothingListable] =
          "the built-in bots can give no order, since no command's arguments can be listed; give each parameter a "
          "domain, as in `int count in 1..10`, or write `botOrders`";
    }
  }
  const vm::Seed seed = game.optionsForFork().seed;
  const uint64_t ordinal =
      extendKey(static_cast<uint64_t>(game.progress().priorityOrders), static_cast<uint64_t>(occasion));
  lots_ =
      Lots(vm::RandomStream(seed, game.program(), game.progress(), {seat.playerId, "built-in bot", ordinal}).next());
  copy_->copyFrom(game);

  const bool searches = strategy.kind == Strategy::Kind::Search;
  const Chooser::Request request{
      .player = game.world().find(seat.playerId), .occasion = occasion, .mayPass = !searches};
  chooseLines(request);
  // A search is of no use to a bot that can do nothing.
  if (searches && !lines_.empty()) {
    lookForSecrets(request.player, seat.name);
    search(request, strategy.playouts);
    if (search_->error() && !notices_.contains(BotNotice::PlayoutFailed))
      notices_[BotNotice::PlayoutFailed] = noticeOf(*search_->error(), seat.name, game);
  }
  transcribe(transcript_, seat.name, lines_);
  return std::move(lines_);
}

std::vector<std::string> Bots::takeNews() {
  std::vector<std::string> news;
  for (const auto& [notice, text] : notices_) {
    if (told_.insert(notice).second) news.push_back(text);
  }
  return news;
}

void Bots::chooseLines(const Chooser::Request& request) {
  lines_.clear();
  chooser_.choose(*copy_, request);
}

void Bots::search(Chooser::Request request, int64_t playouts) {
  if (!search_) search_ = std::make_unique<Search>(rules_.vocabulary(), jobs_);
  const SearchRoot root{*game_, request.player, request.occasion};
  const SearchTree tree = search_->run(root, playouts, lots_.next());
  Exploiter exploiter(tree, lots_);
  request.guide = &exploiter;
  request.key = root.key();
  request.mayPass = true;
  chooseLines(request);
}

void Bots::lookForSecrets(vm::Ref player, const std::string& name) {
  if (rules_.vocabulary().hook(Hook::BotImagine) != nullptr || notices_.contains(BotNotice::SeesSecrets)) return;
  const std::string secret = secretFrom(*copy_, player);
  if (secret.empty()) return;
  notices_[BotNotice::SeesSecrets] = fmt::format(
      "{}'s search sees the true state, with what is hidden from the player, such as {}; to play fair it needs "
      "`void botImagine()` in Player, which may be empty if nothing hidden matters",
      name, secret);
}

}  // namespace pbml::host
