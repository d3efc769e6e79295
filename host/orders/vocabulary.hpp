#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/program/program.hpp"

namespace pbml::host {

/// The optional methods by which a world takes part in hosting; null where it has none.
struct Hooks {
  const Method* rewriteOrder = nullptr;
  const Method* mustOrder = nullptr;
  const Method* botOrders = nullptr;
  const Method* turnName = nullptr;
};

/// A command as it can be ordered on an object: its own, or that of one of its devices.
struct Route {
  const Command* command = nullptr;
  /// The device fields that lead from the object to the one that has the command.
  std::vector<FieldId> devices;
};

/// All commands of one name.
struct Verb {
  std::string name;
  /// By class.
  std::vector<std::vector<Route>> routes;
  /// Those that have a route.
  std::vector<ClassId> classes;
  bool forSteps = false;
  bool forPriority = false;
};

/// The steps of a phase, or one step.
struct StepRange {
  std::string name;
  StepId first = 0;
  StepId end = 0;

  bool contains(StepId step) const { return first <= step && step < end; }
};

/// The words of a program that orders may use, worked out once. Words are found in any letter case.
class Vocabulary {
 public:
  explicit Vocabulary(const Program& program);

  const Program& program() const { return program_; }
  const Hooks& hooks() const { return hooks_; }
  /// Whether a turn can stop for a player while orders for later steps are still to be given.
  bool mixesPriorityAndSteps() const { return mixesPriorityAndSteps_; }

  /// By key.
  const std::map<std::string, Verb, std::less<>>& verbs() const { return verbs_; }
  const Verb* findVerb(std::string_view word) const;
  /// A phase's name stands for all of it.
  const StepRange* findSteps(std::string_view word) const;
  const std::vector<StepRange>& stepRanges() const { return stepRanges_; }
  std::optional<int64_t> findEnumValue(uint32_t enumeration, std::string_view word) const;
  const Device* findDevice(ClassId type, std::string_view word) const;
  /// The attribute by which orders name objects of the class, or `kNone`.
  FieldId nameField(ClassId type) const { return nameFields_[type]; }

 private:
  void addVerbs();
  void addRoutes(ClassId type);

  const Program& program_;
  Hooks hooks_;
  bool mixesPriorityAndSteps_ = false;
  std::map<std::string, Verb, std::less<>> verbs_;
  std::vector<StepRange> stepRanges_;
  std::multimap<std::string, size_t, std::less<>> stepKeys_;
  std::vector<std::multimap<std::string, size_t, std::less<>>> enumKeys_;
  std::vector<FieldId> nameFields_;
};

}  // namespace pbml::host
