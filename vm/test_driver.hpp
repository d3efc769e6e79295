#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <span>
#include "core/program/ids.hpp"
#include "vm/value/cell.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Carries out the library's `Test` functions. The game is settled when they are called.
class TestDriver {
 public:
  virtual ~TestDriver() = default;
  virtual void orders(Ref player, std::string_view lines) = 0;
  virtual void phase(PhaseId phase) = 0;
  virtual void turn() = 0;
  virtual void until(std::string_view step) = 0;
  virtual Ref join(std::string_view name) = 0;
  virtual std::vector<std::string> legalOrders(Ref player) = 0;
  virtual std::string report(Ref player) = 0;
  /// For this one, the game is as its last commit and the test's assignments have left it.
  virtual Value callView(Ref player, std::string_view name, std::span<const Slot> arguments) = 0;
  virtual std::vector<std::string> refusals(Ref player) = 0;
  virtual std::vector<std::string> messages(Ref player) = 0;
};

}  // namespace pbml::vm
