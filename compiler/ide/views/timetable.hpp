#pragma once

#include <vector>

#include "compiler/sema/model/model.hpp"

namespace pbml {

/// A handler or command, as one class has it.
struct TimetableEntry {
  const sema::ObjectInfo* object;
  const sema::Routine* routine;
};

/// What runs when, in canonical order.
struct Timetable {
  /// Indexed by `StepId`: the commands, then the handlers.
  std::vector<std::vector<TimetableEntry>> steps;
  std::vector<TimetableEntry> priorityCommands;
  std::vector<TimetableEntry> questions;
  /// Indexed by `PhaseId`: whether a handler may vote `again`.
  std::vector<bool> repeats;
};

Timetable timetableOf(const sema::Model& model);

}  // namespace pbml
