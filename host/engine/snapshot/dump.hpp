#pragma once

#include <functional>
#include <string_view>

#include "host/engine/session/session.hpp"

// The state of a game as JSON, for hosts to read and to correct.

namespace pbml::snapshot {

inline constexpr int64_t kDumpFormat = 1;

/// Hands the text to `write` a piece at a time, an object on each line. Equal games give equal bytes.
void dump(const host::Session& session, const std::function<void(std::string_view)>& write);

/// Fills an empty session from an edited dump of `current`, which has the same rules, and lets them settle.
/// Throws `BadState` with the place of the first fault, and `vm::Fault` if the rules fail.
void load(host::Session& session, std::string_view bytes, const host::Session& current);

}  // namespace pbml::snapshot
