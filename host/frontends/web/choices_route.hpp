#pragma once

#include "host/frontends/web/call.hpp"

namespace pbml::web {

Response postChoices(const Call& call);

}  // namespace pbml::web
