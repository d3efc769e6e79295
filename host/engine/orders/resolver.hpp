#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <functional>
#include "host/engine/names/finder.hpp"
#include "host/engine/orders/own_subjects.hpp"
#include "host/engine/rules/vocabulary.hpp"
#include "vm/game.hpp"

namespace pbml::host {

/// A player as orders without an object need them.
struct Sender {
  explicit Sender(vm::Ref object) : player(object), alone(std::make_shared<std::vector<vm::Ref>>(1, object)) {}

  vm::Ref player;
  std::shared_ptr<const std::vector<vm::Ref>> alone;
};

/// `Argo.gun`.
struct Address {
  /// An object's name or id; empty for the player.
  Word name;
  /// The devices, each after a dot.
  std::string_view path;
};

/// `Argo.gun: fire "Red Dwarf"`.
struct Sentence {
  /// As written; empty for the player.
  std::string_view subject;
  const Verb* verb = nullptr;
  std::string_view arguments;
  /// The id of the subject that a standing order keeps.
  std::optional<int64_t> kept = {};
  /// Those of a standing order, which reading it adds to.
  std::vector<BoundName>* boundNames = nullptr;
};

/// Turns one player's clean lines into orders for the VM, while the world does not change. Its methods throw `Refusal`.
class Resolver {
 public:
  Resolver(vm::Game& game, const Vocabulary& vocabulary, const Sender& sender, Directory& directory)
      : game_(game), vocabulary_(vocabulary), sender_(sender), finder_(directory), own_(game.world(), sender.player) {}

  /// See `ArgumentContext`.
  void setFinderOfNow(std::function<Finder&()> finder) { finderOfNow_ = std::move(finder); }

  Sentence parse(std::string_view line);
  /// A standing order is read as it was when it was given, whatever has become of its subject's name.
  Sentence parse(OrderRecord& record);
  std::vector<vm::Reading> read(const Sentence& sentence);
  vm::Reading readAnswer(std::string_view line, const vm::Question& question);
  /// Whether it is an order for a command that handles priority.
  bool needsPriority(const Sentence& sentence);

  /// Gives a standing order that can be read its subject: of namesakes, for now, the first that is the player's.
  void bind(const Sentence& sentence, OrderRecord& record);
  /// Takes a subject apart. `isName` says whether all of it is known to be a name, dots and all.
  Address split(std::string_view subject, bool isName = false) const;
  /// Of any class.
  std::span<const Listed> objectsCalled(Word name) { return finder_.find(name, vocabulary_.allClasses()); }
  [[noreturn]] void refuseUnseen(std::string_view name, const Finder::Classes& classes);
  /// Whether some subject is now the player's.
  bool ownsAny(std::span<const vm::Reading> readings);

 private:
  /// Readings without their arguments.
  using Targets = std::vector<vm::Reading>;

  struct Subjects {
    std::span<const Listed> objects;
    std::string_view path;
  };

  Sentence parseWithSubject(std::string_view line, size_t colon) const;
  Sentence parseWithoutSubject(std::string_view line);
  Sentence parseStanding(const OrderRecord& record);
  [[noreturn]] void refuseVerb(std::string_view word, bool ofPlayer) const;
  Subjects findSubjects(std::string_view subject, const Verb& verb);
  Targets targets(const Sentence& sentence);
  Targets targetsOfPlayer(const Verb& verb);
  Targets targetsOfKept(const Sentence& sentence);
  Targets targetsAmong(Subjects subjects, const Verb& verb) const;
  /// Its type is `kNone` if the object has no such device.
  Listed follow(Listed object, std::string_view path) const;
  [[noreturn]] void refuseSubject(const Sentence& sentence);
  bool owns(vm::Ref object) const;

  vm::Game& game_;
  const Vocabulary& vocabulary_;
  const Sender& sender_;
  Finder finder_;
  std::function<Finder&()> finderOfNow_;
  OwnSubjects own_;
  // What has been worked out about namesakes.
  std::map<std::pair<const Verb*, std::string>, Targets> known_;
  std::map<const Listed*, int64_t> firstOwn_;
};

}  // namespace pbml::host
