#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/frontends/inspect/attribute_address.hpp"
#include "vm/game.hpp"

namespace pbml::host {

/// Follows one attribute, for `pbml why`: each write to it, and what each commit made of them.
class ValueHistory : public vm::Observer {
 public:
  explicit ValueHistory(AttributeAddress address, bool namesTurns = false)
      : address_(std::move(address)), namesTurns_(namesTurns) {}

  /// Before the game runs any code. It may be one of several, each going on from the last.
  void watch(const vm::Game& game);
  /// Looks at the value between runs. The first call tells the old value; a later one puts any change down to `cause`.
  void look(std::string_view cause = {});
  /// The story so far, then the value now, with the effects on it if it is a stat. `game` is the one being watched.
  std::string finish(vm::Game& game, bool withInactive);

  void waveBegins() override { waveStart_ = writes_.size(); }
  void actorBegins(const vm::ActorInfo& actor) override;
  void actorUndone() override { undoFrom(actorStart_, "undone: the order was rejected"); }
  void waveUndone() override { undoFrom(waveStart_, "undone: the wave ran again"); }
  void wrote(const vm::WriteInfo& write) override;
  void committed() override;

 private:
  struct Write {
    std::string text;
    /// Only of a deferred write to the whole attribute that still stands.
    std::optional<WriteKind> kind;
    /// If it is a number.
    vm::Slot value = 0;
    bool undone = false;
    size_t actor = 0;
  };

  const vm::World& world() const { return game_->world(); }
  const Field& field() const { return world().declarationOf(object_).fields[field_]; }
  // Of the part of the attribute that is followed, which may be all of it.
  std::optional<PartPath> part() const;
  TypeId type() const;
  std::optional<vm::Slot> storedPart() const;
  std::string storedText() const;
  bool concerns(const vm::WriteInfo& write) const;

  void adopt(vm::Ref object);
  /// Nothing while the object or the attribute does not exist.
  std::optional<std::string> currentValue();
  void undoFrom(size_t first, std::string_view cause);
  std::string mergeText(const std::string& result) const;
  std::string arithmeticText() const;
  std::string unwrittenChange(const std::optional<std::string>& now) const;
  void tellUncommitted();
  void tellHeading();
  void tell(std::string_view line);

  AttributeAddress address_;
  bool namesTurns_;
  const vm::Game* game_ = nullptr;
  vm::Ref object_ = vm::kNull;
  FieldId field_ = kNone;
  std::string title_;
  bool begun_ = false;
  std::optional<std::string> value_;
  /// What `new` gave it, if it is written before it becomes live.
  std::optional<std::string> newValue_;

  vm::ActorInfo actor_;
  size_t actorCount_ = 0;
  /// Since the last commit.
  std::vector<Write> writes_;
  size_t actorStart_ = 0;
  size_t waveStart_ = 0;
  size_t writeCount_ = 0;
  std::string heading_;
  std::string story_;
};

}  // namespace pbml::host
