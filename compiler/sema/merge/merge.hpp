#pragma once

#include "compiler/sema/model/model.hpp"

// The second pass: each class and behavior gets the members of all its parts and behaviors.
// The steps are listed in the order in which they run.

namespace pbml::sema {

/// Follows `implements`, and lists the classes of each type.
void traceLineages(Model& model);
/// Attributes, devices and states.
void mergeAttributes(Model& model, ObjectTypeId type);
/// Methods, handlers and commands, and what states replace.
void mergeMethods(Model& model, ObjectTypeId type);

// These name members of other classes, and so wait until all are merged.
void resolveEffects(Model& model);
void resolveDevices(Model& model);
void checkListeners(Model& model);

/// One of several declarations of a name in the lineage of a type.
struct Rival {
  Span span;
  Ancestor from;
  /// Of a method.
  RoutineId routine = kNone;
};

/// Reports that a type gets a name from two unrelated behaviors. The caller says how that can be settled.
Remarks reportClash(Model& model, const ObjectInfo& object, std::string_view name, const Rival& one,
                    const Rival& other);
/// Adds a declaration to those of its name that still count, and drops those that it replaces.
void addRival(const Model& model, std::vector<Rival>& rivals, const Rival& added);

}  // namespace pbml::sema
