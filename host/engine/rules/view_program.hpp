#pragma once

#include "core/program/program.hpp"

namespace pbml::host {

/// The rules as views run them, in a game that holds only what one player knows. Nothing acts there and no stat is
/// modified. Each `public` method gives a value that is kept in a field, and each mask is a class, after the others.
/// Types keep their ids.
Program viewProgramOf(const Program& program);

}  // namespace pbml::host
