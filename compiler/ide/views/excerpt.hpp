#pragma once

#include <string>

#include "compiler/sema/model/model.hpp"

namespace pbml {

/// Source text on one line, and cut short if it is long.
std::string excerpt(const sema::Model& model, Span span);

}  // namespace pbml
