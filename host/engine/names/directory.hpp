#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <algorithm>
#include <memory>
#include "host/engine/knowledge/observe.hpp"
#include "host/engine/rules/vocabulary.hpp"
#include "host/engine/state/state.hpp"
#include "vm/game.hpp"

namespace pbml::host {

/// An object that a player may name.
struct Listed {
  int64_t id = 0;
  ClassId type = kNone;
  /// Null if it has gone since it was seen.
  vm::Ref object = vm::kNull;
  /// Null if the player knows its class.
  const Mask* mask = nullptr;
};

/// The objects that one player may name. It is all that orders learn of the world's objects, and it knows nothing of
/// unseen ones, so no answer can tell them from those that do not exist.
class Directory {
 public:
  Directory(const vm::Game& game, vm::Ref player) : world_(game.world()), player_(player), aliasesFrom_(&game) {}
  virtual ~Directory() = default;

  virtual std::optional<Listed> withId(int64_t id) = 0;
  /// Appends, by id, those of a class whose name has that key. Says how many namesakes it had to look at.
  virtual size_t withName(ClassId type, const std::string& key, std::vector<Listed>& found) = 0;
  virtual std::vector<std::string> names(ClassId type) = 0;
  /// Whether some object may have or have had that id. Unless ids are hidden they count up, so this is no secret.
  bool hasBeenId(int64_t id) const { return id < world_.nextId || world_.program().hidesIds(); }
  /// Whether the player knows it to be of one of the classes, which are ascending.
  bool isOf(const Listed& listed, const std::vector<ClassId>& classes) const;

  // What `Game::alias` has named, by that name or by its id.
  std::optional<Listed> withAlias(std::string_view name) const;
  std::optional<Listed> aliasedWithId(int64_t id) const;
  /// For a preview, which runs on a copy of the game.
  void takeAliasesFrom(const vm::Game& copy) { aliasesFrom_ = &copy; }

  bool isOwn(const Listed& listed) const {
    return listed.object != vm::kNull && world_.ownerOf(listed.object) == player_;
  }

  /// Begins the refusal of a name that it lacks.
  std::string_view wordsForUnseen() const { return asTheTurnBegan ? "when the turn began you saw no" : "you see no"; }

  /// Whether the player may have seen more by the time they read such a refusal, in a report of the same turn.
  bool asTheTurnBegan = false;

 protected:
  const vm::World& world_;
  vm::Ref player_;

 private:
  Listed listAlias(const vm::Alias& alias) const;

  const vm::Game* aliasesFrom_;
};

/// Finds objects by name, seen or not, for all players. A class is indexed only once searching it has proved costly.
class NameIndex {
 public:
  NameIndex(const vm::Game& game, const Vocabulary& vocabulary) : world_(game.world()), vocabulary_(vocabulary) {}

  /// The world may have changed.
  void forget() {
    classes_.clear();
    byNumber_.reset();
  }
  /// The live object that players know by this number, or null.
  vm::Ref objectNumbered(int64_t number);
  /// Of an object whose class has names.
  std::string_view nameOf(vm::Ref object) const;
  /// By id.
  std::vector<vm::Ref> find(ClassId type, const std::string& key);
  const Vocabulary& vocabulary() const { return vocabulary_; }

 private:
  struct ClassIndex {
    int searches = 0;
    /// A hash table of chains, which hold places in the class's list plus 1, and end in 0.
    std::vector<uint32_t> firstInBucket;
    std::vector<uint32_t> next;

    size_t bucketOf(const std::string& key) const { return std::hash<std::string>()(key) % firstInBucket.size(); }
  };

  /// Null while a plain search will do.
  const ClassIndex* indexOf(ClassId type, std::span<const vm::Ref> objects);

  const vm::World& world_;
  const Vocabulary& vocabulary_;
  std::unordered_map<ClassId, ClassIndex> classes_;
  std::optional<std::unordered_map<int64_t, vm::Ref>> byNumber_;
};

/// What a player sees now, in a world that `hasPlainSight`.
class LiveDirectory : public Directory {
 public:
  LiveDirectory(vm::Game& game, NameIndex& index, vm::Ref player)
      : Directory(game, player), game_(game), index_(index) {}

  std::optional<Listed> withId(int64_t id) override;
  size_t withName(ClassId type, const std::string& key, std::vector<Listed>& found) override;
  std::vector<std::string> names(ClassId type) override;
  /// For an answer: adds the objects that the player's open question shows them.
  void includeOffered() { offered_ = game_.objectsOfferedTo(player_); }

 private:
  bool sees(vm::Ref object) { return std::ranges::binary_search(offered_, object) || game_.sees(player_, object); }
  bool seesName(vm::Ref object);

  vm::Game& game_;
  NameIndex& index_;
  std::vector<vm::Ref> offered_;
};

/// What a player knew at some moment, such as when a turn that has waited began.
class RememberedDirectory : public Directory {
 public:
  RememberedDirectory(const vm::Game& game, NameIndex& index, vm::Ref player, std::vector<Sighting> sightings);

  std::optional<Listed> withId(int64_t id) override;
  size_t withName(ClassId type, const std::string& key, std::vector<Listed>& found) override;
  std::vector<std::string> names(ClassId type) override;

 private:
  NameIndex& index_;
  std::vector<Sighting> sightings_;
  std::unordered_map<std::string, std::vector<const Sighting*>> byKey_;
};

/// What the player may name now. `forAnswer` adds the objects that their open question shows them.
std::unique_ptr<Directory> directoryOfNow(vm::Game& game, NameIndex& index, const Knower& knower,
                                          bool forAnswer = false);

}  // namespace pbml::host
