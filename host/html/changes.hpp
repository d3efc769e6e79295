#pragma once

#include "host/html/view.hpp"

namespace pbml::html {

/// Lists what has changed, come into sight or gone since the turn before. Gives nothing if that turn is not known.
Markup changesSection(const View& view);

}  // namespace pbml::html
