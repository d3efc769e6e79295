#pragma once

#include <optional>

#include "compiler/driver/compile.hpp"

namespace pbml::cli {

/// Computes the constants of a world that has no errors, and warns of the first that fails. One that takes long is left
/// for the game to compute.
std::optional<Diagnostic> findFailingConstant(const Compilation& compilation);

}  // namespace pbml::cli
