#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/program/program.hpp"
#include "vm/choices/domain.hpp"
#include "vm/choices/reading.hpp"
#include "vm/link/image.hpp"

namespace pbml::vm {

/// Tells a `Draft` what its player may choose from.
class DomainSource {
 public:
  virtual ~DomainSource() = default;
  /// Of the parameter that follows these arguments, with only the objects that the player may name.
  virtual void findDomain(Ref subject, const Command& command, std::span<const Value> earlier, Domain& domain) = 0;
};

/// An order in the making, whose arguments are chosen one parameter, or one item of a list, at a time.
///
/// Until it is complete, the player either takes one of the choices or, if they may, stops. It keeps its memory from
/// one order to the next, so choosing plain values allocates nothing.
class Draft {
 public:
  enum class ItemOrder : uint8_t {
    Any,
    /// A list's items can be taken only in the domain's order, so that there is one way to each selection.
    OfDomain
  };

  /// `filled` holds the arguments of a question's `ask`.
  void begin(const Image& image, DomainSource& source, Ref subject, const Command& command,
             std::span<const Value> filled, ItemOrder order = ItemOrder::Any);

  Ref subject() const { return subject_; }
  const Command& command() const { return *command_; }
  bool complete() const { return arguments_.size() == command_->parameters.size(); }
  /// The arguments that are settled.
  std::span<const Value> arguments() const { return arguments_; }
  /// Those of the list, which can only be the last parameter.
  std::span<const Value> items() const { return items_; }
  /// How many takes and stops can be taken back.
  size_t depth() const { return history_.size(); }

  // Of the next choice, while it is not complete.

  const Parameter& parameter() const { return command_->parameters[arguments_.size()]; }
  const Domain& domain() const { return open().domain; }
  bool isAtList() const { return open().isList; }
  /// How many items the list has so far.
  int64_t itemCount() const { return std::ssize(items_); }
  /// How many different values may come next. 0 if they cannot be listed.
  int64_t choiceCount() const;
  /// They are in the domain's order. A string lasts until the draft goes back past this parameter.
  Slot choice(int64_t index) const { return valueAt(placeOf(index)); }
  /// Which choice a value is, if any.
  std::optional<int64_t> find(Slot value) const;
  /// Whether the order may end here: with the list as it is, or with the other parameters left out.
  bool mayStop() const;
  /// Whether the next value may be anything of its type, because the values cannot be listed.
  bool takesAnyValue() const { return domain().kind == Domain::Kind::Unlisted && hasRoom(); }

  void take(int64_t index);
  /// Only if it `takesAnyValue`.
  void give(Value value);
  void stop();
  /// Takes back the latest `take`, `give` or `stop`.
  void back();

  /// Goes through the ways to complete it, a shorter before a longer, until `isSought()` is true of one. That is also
  /// asked at a parameter whose values cannot be listed. Each move uses up one of `effort`, and when none is left it
  /// gives true, since one might have been found. It leaves the draft as it was.
  template <typename IsSought>
  bool search(const IsSought& isSought, int64_t& effort);

  /// Of a complete draft.
  void writeTo(Reading& reading) const;
  /// The arguments from this one on are left out.
  size_t firstOmitted() const { return firstOmitted_; }

 private:
  /// A parameter that has been reached. Its different values are numbered by their places, from 0.
  struct OpenParameter {
    Domain domain;
    bool isList = false;
    /// Whether the order may end before it.
    bool omissible = false;
    /// Unless the domain is a range: its values without repeats, and how often each stands in it.
    std::vector<Slot> values;
    std::vector<int64_t> copies;
  };

  struct Move {
    enum class Kind : uint8_t { Argument, Item, Stop };
    Kind kind = Kind::Argument;
    /// How many arguments were settled before it.
    size_t settled = 0;
  };

  const OpenParameter& open() const { return parameters_[arguments_.size()]; }
  void openNext();
  bool restMayBeOmitted();
  void pushDefaults();
  void add(Value value, int64_t place);
  bool hasRoom() const { return !open().isList || itemCount() < domain().mostCount; }
  int64_t placeCount() const;
  int64_t firstPlace() const;
  int64_t copiesAt(int64_t place) const;
  int64_t itemsLeft() const;
  int64_t placeOf(int64_t index) const;
  Slot valueAt(int64_t place) const;

  const Image* image_ = nullptr;
  DomainSource* source_ = nullptr;
  Ref subject_ = kNull;
  const Command* command_ = nullptr;
  ItemOrder order_ = ItemOrder::Any;
  std::vector<Value> arguments_;
  size_t firstOmitted_ = 0;
  /// By parameter.
  std::vector<OpenParameter> parameters_;
  std::vector<Move> history_;
  std::vector<Value> items_;
  /// The items' places, and in ascending order the places of which no copy is left.
  std::vector<int64_t> places_;
  std::vector<int64_t> usedUp_;
};

template <typename IsSought>
bool Draft::search(const IsSought& isSought, int64_t& effort) {
  const size_t start = depth();
  // For each depth from there on, what to try next: -1 to stop, or else a choice.
  std::vector<int64_t> next = {-1};
  bool found = false;
  while (!next.empty() && !found) {
    const bool isEndless = !complete() && !image_->program().canList(parameter());
    if (complete() || next.back() >= (isEndless ? 0 : choiceCount())) {
      found = (complete() || isEndless) && isSought();
      next.pop_back();
      if (depth() > start) back();
    } else if (const int64_t index = next.back()++; index >= 0 || mayStop()) {
      found = --effort < 0;
      index >= 0 ? take(index) : stop();
      next.push_back(-1);
    }
  }
  while (depth() > start) back();
  return found;
}

}  // namespace pbml::vm
