#pragma once

#include <string>
#include <string_view>

#include "host/engine/session/session.hpp"
#include "host/engine/snapshot/losses.hpp"

// A whole session as bytes; docs/storage.md has the format. Equal games give equal bytes.

namespace pbml::snapshot {

/// Throws `vm::Fault` if a value is nested too deeply or too large.
std::string save(const host::Session& session);

/// Fills an empty session that has the rules which saved the snapshot. Throws `BadState`.
void restore(host::Session& session, std::string_view bytes);

/// Leaves out what format 1 has no room for, so that a turn can be compared with one that was saved in it.
host::SessionState asInFormat1(host::SessionState state);

/// Fills an empty session that has other rules, matching data by name, and lets the rules settle.
/// Throws `BadState`, `DataLoss`, and `vm::Fault` if the new rules fail.
void upgrade(host::Session& session, std::string_view bytes, Losses& losses);

}  // namespace pbml::snapshot
