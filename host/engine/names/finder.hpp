#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <memory>
#include "host/engine/names/directory.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::host {

/// Finds the objects that a word stands for, while the world does not change. Answers about namesakes are
/// remembered, so that many orders for many of them do not take quadratic time.
class Finder {
 public:
  /// Ascending. Answers are remembered by the address of the list, so it must be one of the rules'.
  using Classes = std::vector<ClassId>;

  explicit Finder(Directory& directory) : directory_(directory) {}

  /// The object of one of the classes that has that alias or that id, or else those that have that name, by id. A
  /// number that has been an id is a name only in quotes, or a rival could catch the orders for a lost object by taking
  /// its number as a name. The answer holds until the next question.
  std::span<const Listed> find(Word word, const Classes& classes);

  /// The one among these namesakes that the player owns, if there is just one.
  std::optional<Listed> onlyOwnAmong(std::span<const Listed> namesakes);

  /// The objects of these namesakes, but for those that are gone.
  std::shared_ptr<const std::vector<vm::Ref>> objectsOf(std::span<const Listed> namesakes);
  /// "; did you mean …?" for a word that fits nothing, or nothing.
  std::string hintFor(std::string_view word, const Classes& classes);
  std::optional<Listed> withId(int64_t id);
  bool isOf(const Listed& listed, const Classes& classes) const { return directory_.isOf(listed, classes); }
  std::string_view wordsForUnseen() const { return directory_.wordsForUnseen(); }

 private:
  std::span<const Listed> findName(std::string_view name, const Classes& classes);
  /// A name that the word may be a slip for. It gives up on a player who makes a great many slips in a large world.
  std::optional<std::string> nearest(std::string_view word, const Classes& classes);

  Directory& directory_;
  std::vector<Listed> answer_;
  std::map<std::pair<const Classes*, std::string>, std::vector<Listed>> byName_;
  std::map<const Listed*, std::optional<Listed>> onlyOwn_;
  std::map<const Listed*, std::shared_ptr<const std::vector<vm::Ref>>> objects_;
  std::map<ClassId, std::vector<std::string>> names_;
  size_t namesCompared_ = 0;
};

}  // namespace pbml::host
