#pragma once

#include "host/engine/report/section.hpp"
#include "host/html/markup.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

/// Sets a section as a part of the page, with the values that have changed marked. Inner sections fold out.
Markup sectionAsHtml(const host::Section& section, const View& view);

Markup cardsAsHtml(host::ShownObjects objects, const View& view);

}  // namespace pbml::html
