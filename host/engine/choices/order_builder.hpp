#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/engine/choices/rehearsal.hpp"
#include "vm/choices/draft.hpp"

namespace pbml::host {

/// A command that its player could give to one subject, as far as can be told without its arguments.
struct Offer {
  vm::Ref subject = vm::kNull;
  const Command* command = nullptr;
};

/// Whether each parameter can be listed or left out.
bool isListable(const Program& program, const Command& command);

/// Builds a player's legal orders by values, without text: first a subject and a command, then one parameter or one
/// item of a list at a time.
///
///     builder.open(game, player);
///     vm::Draft& draft = builder.begin(builder.offers()[i]);
///     while (!draft.complete()) draft.take(j);          // j < draft.choiceCount(); or, if it may, draft.stop()
///     if (builder.passesTrial()) builder.writeTo(order);  // for an `OrderSource` to give
///
/// A draft may run into a dead end, where it has no choice and may not stop. A builder keeps its memory, so one that
/// is opened again and again allocates next to nothing.
class OrderBuilder : private vm::DomainSource {
 public:
  /// Begins the player's orders for what the game stands before: their open question, their priority, the step for
  /// which an `OrderSource` is being asked, or else the coming turn. Priority orders for the coming turn are taken to
  /// run in `priorityStep`, or in the first step that has priority. The game must not change until the next `open`.
  void open(vm::Game& game, vm::Ref player, StepId priorityStep = kNone);

  /// By subject, and then as the commands are declared. They last until the next call.
  std::span<const Offer> offers();
  /// Those for one of the player's own objects. They last until the next call of either.
  std::span<const Offer> offersTo(vm::Ref subject);
  bool isListable(const Offer& offer) const { return host::isListable(game().program(), *offer.command); }

  vm::Draft& begin(const Offer& offer, vm::Draft::ItemOrder order = vm::Draft::ItemOrder::Any);
  vm::Draft& draft() { return draft_; }
  /// Of the complete draft. It is true of any command that is not marked `preview`.
  bool passesTrial();
  /// Whether the draft leads to any legal order. See `Draft::search` for `effort`.
  bool canFinish(int64_t& effort);
  void writeTo(vm::Order& order) const;
  /// Counts the complete draft among the orders already chosen, which later offers and choices come after.
  void keep();

  vm::Game& game() const { return rehearsal_.game(); }
  vm::Ref player() const { return rehearsal_.player(); }
  /// To add orders that were not built here.
  Rehearsal& rehearsal() { return rehearsal_; }

 private:
  void findDomain(vm::Ref subject, const Command& command, std::span<const vm::Value> earlier,
                  vm::Domain& domain) override;
  /// Nothing if the command cannot be given now.
  std::optional<Timing> timingOf(const Command& command) const;
  void addOffers(ClassId type, const Command& command, Timing timing);
  void addOffer(vm::Trials& trials, const vm::Moment& moment, const Offer& offer);
  void excuse(const vm::Fault& fault) const;

  Rehearsal rehearsal_;
  StepId priorityStep_ = kNone;
  std::vector<Offer> offers_;
  vm::Draft draft_;
  /// Of the draft.
  Timing timing_;
  vm::Order trial_;
};

}  // namespace pbml::host
