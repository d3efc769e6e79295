#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <algorithm>
#include <array>
#include "core/library/hooks.hpp"
#include "core/program/program.hpp"
#include "core/text/typed_text.hpp"

namespace pbml::host {

inline constexpr std::string_view kNoAnswer = "no answer";

/// A command as it can be ordered on an object: its own, or that of one of its devices.
struct Route {
  const Command* command = nullptr;
  /// `kNone` for its own.
  FieldId device = kNone;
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
  /// Those that its commands handle, ascending.
  std::vector<StepId> steps;

  bool handles(StepId step) const { return std::ranges::binary_search(steps, step); }
};

/// The steps of a phase, or one step.
struct StepRange {
  std::string name;
  StepId first = 0;
  StepId end = 0;

  bool contains(StepId step) const { return first <= step && step < end; }
};

/// Words to be found in any letter case. Where two differ only in case, the one that is typed exactly wins.
class WordList {
 public:
  void add(const std::string& word);
  /// Which word it is, counted from 0 as they were added.
  std::optional<size_t> find(std::string_view word) const;
  const std::vector<std::string>& words() const { return words_; }

 private:
  std::vector<std::string> words_;
  std::multimap<std::string, size_t> byKey_;
};

/// The words of a program that orders may use, worked out once. Words are found in any letter case.
class Vocabulary {
 public:
  explicit Vocabulary(const Program& program);

  const Program& program() const { return program_; }
  /// A hook of `World` or `Player`, or null if the world does not define it.
  const Method* hook(Hook hook) const;
  bool hasPriority() const { return hasPriority_; }
  bool hasQuestions() const { return !questions_.words().empty(); }
  bool hasAliases() const { return hasAliases_; }
  bool countsMissedTurns() const { return countsMissedTurns_; }
  /// Whether the objects that a player knows are just those that they see, with their true ids, classes and names.
  bool hasPlainSight() const { return hasPlainSight_; }
  bool hasStepCommands() const { return hasStepCommands_; }

  /// By key.
  const std::map<std::string, Verb>& verbs() const { return verbs_; }
  /// By its name, or else by its `was`.
  const Verb* findVerb(std::string_view word) const;
  /// The names of the commands that handle `question`.
  const WordList& questions() const { return questions_; }
  /// Whether a clean line is an answer to a question of some name, rather than an order to an object of that name.
  bool isAnswer(std::string_view line) const;
  /// Whether it is the line that leaves an answer to chance.
  bool meansNoAnswer(std::string_view line) const { return hasQuestions() && hasKey(line, kNoAnswer); }
  /// A phase's name stands for all of it.
  const StepRange* findSteps(std::string_view word) const;
  const WordList& stepNames() const { return stepNames_; }
  const WordList& enumValues(uint32_t enumeration) const { return enumValues_[enumeration]; }
  const WordList& deviceNames() const { return deviceNames_; }
  const Device* findDevice(ClassId type, std::string_view word) const;
  const std::vector<ClassId>& allClasses() const { return program_.objectTypes.back().classes; }
  /// The attribute by which orders name objects of the class, or `kNone`.
  FieldId nameField(ClassId type) const { return nameFields_[type]; }

 private:
  void addRoutes(ClassId type);

  const Program& program_;
  /// By `Hook`, which begins with `None`.
  std::array<const Method*, kHooks.size() + 1> hooks_{};
  bool hasPriority_ = false;
  bool hasStepCommands_ = false;
  bool hasAliases_ = false;
  bool countsMissedTurns_ = false;
  bool hasPlainSight_ = true;
  /// The key of each command's `was`, and that of its name.
  std::map<std::string, std::string> renamedVerbs_;
  std::map<std::string, Verb> verbs_;
  std::vector<StepRange> stepRanges_;
  WordList stepNames_;
  std::vector<WordList> enumValues_;
  WordList deviceNames_;
  WordList questions_;
  std::vector<FieldId> nameFields_;
};

}  // namespace pbml::host
