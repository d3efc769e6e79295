#include "cli/pbmlc/failing_constants.hpp"

#include <fmt/format.h>
#include "compiler/lower/lower.hpp"
#include "stdlib/natives.hpp"
#include "vm/link/image.hpp"
#include "vm/value/fault.hpp"

namespace pbml::cli {

std::optional<Diagnostic> findFailingConstant(const Compilation& compilation) {
  constexpr int64_t kStepsWorthWaitingFor = 1'000'000;
  try {
    const vm::Image image(
        std::make_shared<const Program>(lower::lowerWorld(*compilation.model)),
        {.natives = stdlib::natives(), .limits = {.steps = kStepsWorthWaitingFor}, .constantsOnly = true});
    return std::nullopt;
  } catch (const vm::BadOption& bad) {
    const sema::Model& model = *compilation.model;
    return Diagnostic{Code::FailingConstant, model.symbols[model.findGlobal({}, bad.name)].span,
                      fmt::format("no game can start with the defaults: {}", bad.what())};
  } catch (const vm::Fault& fault) {
    Diagnostic warning = fault.diagnostic();
    if (warning.code == Code::Limit) return std::nullopt;
    warning.code = Code::FailingConstant;
    warning.message = "no game can start, because computing a constant fails: " + warning.message;
    return warning;
  }
}

}  // namespace pbml::cli
