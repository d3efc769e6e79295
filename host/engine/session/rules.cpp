#include "host/engine/session/rules.hpp"

#include <utility>

#include "stdlib/natives.hpp"

namespace pbml::host {

Rules::Rules(std::shared_ptr<const Program> program, const RulesOptions& options)
    : image_(std::move(program), {stdlib::natives(), options.optimize, options.observable, options.limits}),
      vocabulary_(image_.program()) {}

}  // namespace pbml::host
