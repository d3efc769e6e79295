#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/program/ids.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Carries out the library's `Test` functions. The game is settled when they are called.
class TestDriver {
 public:
  virtual ~TestDriver() = default;
  virtual void orders(Ref player, std::string_view lines) = 0;
  virtual void phase(PhaseId phase) = 0;
  virtual void turn() = 0;
  virtual std::vector<std::string> refusals(Ref player) = 0;
  virtual std::vector<std::string> messages(Ref player) = 0;
};

}  // namespace pbml::vm
