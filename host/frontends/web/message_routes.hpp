#pragma once

#include "host/frontends/web/call.hpp"

namespace pbml::web {

Response getMessages(const Call& call);
Response postMessage(const Call& call);

}  // namespace pbml::web
