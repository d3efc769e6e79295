#pragma once

#include <string>

#include "host/html/view.hpp"

namespace pbml::html {

/// What has changed, come into sight or gone since the earlier report; nothing if there is none.
std::string changesSection(const View& view);

}  // namespace pbml::html
