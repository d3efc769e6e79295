#pragma once

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

/// The first half of the ownership pass: decides for each slot of a cell how it holds it. With `mayBorrow`, a temporary
/// or a loop borrows from a local that does not change meanwhile; otherwise they own what is not frozen.
void chooseHoldings(Code& code, bool mayBorrow);

}  // namespace pbml::vm::ir
