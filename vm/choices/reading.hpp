#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/program/classes.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

/// An argument, or an item of one, whose name fits several objects. The parameter's domain chooses among them.
struct Namesakes {
  uint32_t parameter = 0;
  /// 0 unless the parameter is a list.
  uint32_t item = 0;
  /// Ascending.
  std::shared_ptr<const std::vector<Ref>> objects;
};

/// One way to read an order: a command, and the namesakes of its class that might take it.
struct Reading {
  const Command* command = nullptr;
  /// Ascending. Whoever is gone, is not the player's or is not in the command's state when the order runs is passed
  /// over. For a device's command these are the devices.
  std::shared_ptr<const std::vector<Ref>> subjects;
  /// One for each parameter. Objects that are gone when the order runs become null.
  std::vector<Value> arguments;
  /// The arguments from this one on were left out.
  uint32_t firstOmitted = kNone;
  /// By parameter and item. Null stands in their place among the arguments.
  std::vector<Namesakes> namesakes = {};
};

}  // namespace pbml::vm
