#pragma once

#include "modules/web/interface.hpp"

namespace pbml::web {

/// See `WebModule::serve`.
std::unique_ptr<Server> startListener(const ServerOptions& options, Site& site, std::string& failure);

}  // namespace pbml::web
