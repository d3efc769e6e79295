#pragma once

#include <string>

#include "host/html/view.hpp"

namespace pbml::html {

/// Every object that the player sees, their own first, with the values that changed marked.
std::string objectSections(const View& view);

}  // namespace pbml::html
