#pragma once

#include <cstdint>
#include <filesystem>

#include "host/storage/sqlite.hpp"

// Which formats of `game.db` there are, and how an older one becomes the current one.

namespace pbml::storage {

inline constexpr int64_t kDatabaseFormat = 2;

/// Gives an empty file the current format's header and tables.
void createTables(const Connection& sql);

/// The format of a game's database. Refuses a file that is none, or a newer release's.
int64_t formatOf(const Connection& sql);

/// Opens a game's database with its pages checked. One of an older format is first migrated, in one transaction; if it
/// may not be written, a migrated copy is opened for reading instead.
Connection openCurrentFormat(const std::filesystem::path& file);

/// A checked copy, in the current format, of a database of format 1. It lies in that folder, but has no name there.
Connection migratedCopy(const Connection& old, const std::filesystem::path& folder);
/// The same for a database that has the current format. Its pages are checked as they are read from the copy.
Connection unnamedCopy(const Connection& source, const std::filesystem::path& folder);

}  // namespace pbml::storage
