#pragma once

#include "core/json/writer.hpp"
#include "host/frontends/web/api.hpp"

namespace pbml::web {

/// The members of the answer to `POST /api/choices`.
void writeChoices(JsonWriter& json, const Call& call);

}  // namespace pbml::web
