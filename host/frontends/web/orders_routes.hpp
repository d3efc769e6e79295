#pragma once

#include "host/frontends/web/call.hpp"

namespace pbml::web {

Response getOrders(const Call& call);
Response postOrders(const Call& call);
Response postCheck(const Call& call);

}  // namespace pbml::web
