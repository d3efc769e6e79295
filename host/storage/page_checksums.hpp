#pragma once

#include <cstdint>
#include <span>

struct sqlite3_file;

namespace pbml::storage {

inline constexpr int kPageBytes = 4096;
/// SQLite is told to leave this many bytes unused at the end of each page.
inline constexpr int kPageChecksumBytes = 8;

/// The name of a file system for SQLite that stands on the default one. It writes a checksum at the end of each page of
/// a database, and fails with `SQLITE_IOERR_DATA` on reading any part of a page whose checksum is wrong. So no damage
/// goes unseen in what a command reads, and a command need read no more than it uses.
const char* checksummingFileSystem();

/// Whether this thread has met such a page since it last asked. SQLite does not always pass the exact status on.
bool takeNewsOfDamagedPage();

/// Reads from a file of this or the default file system, and checks nothing. A page that is not in use may have been
/// half written when a program was killed, which does no harm. Returns SQLite's status.
int readUnchecked(sqlite3_file* file, std::span<char> bytes, int64_t offset);

}  // namespace pbml::storage
