#pragma once

#include "host/frontends/web/call.hpp"

namespace pbml::web {

Response getStatus(const Call& call);

/// The status, and all else that the page must hear of as soon as it changes.
Response getDesk(const Call& call);

}  // namespace pbml::web
