#include "host/engine/rules/rules.hpp"

#include <utility>

#include "host/engine/rules/view_program.hpp"
#include "stdlib/natives.hpp"
#include "vm/value/memory.hpp"

namespace pbml::host {

Rules::Rules(std::shared_ptr<const Program> program, const RulesOptions& options)
    : image_(std::move(program), {stdlib::natives(), options.optimize, options.observable, options.limits,
                                  options.values, options.compiling, options.steppable}),
      vocabulary_(image_.program()),
      optionsOfViews_{stdlib::natives(), options.optimize, false, options.limits, options.values, options.compiling} {}

const vm::Image& Rules::viewImage() const {
  std::call_once(viewsAreLoaded_, [&] {
    // The constants are no part of the game that happens to need them first.
    const vm::memory::AccountScope ofNoGame(nullptr);
    viewImage_ =
        std::make_unique<const vm::Image>(std::make_shared<const Program>(viewProgramOf(program())), optionsOfViews_);
  });
  return *viewImage_;
}

}  // namespace pbml::host
