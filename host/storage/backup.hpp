#pragma once

#include <filesystem>
#include <optional>

#include "host/storage/database.hpp"
#include "host/storage/folder.hpp"

// These are safe at any moment: while other programs work on the game, and after one has been killed.

namespace pbml::storage {

/// Checks the whole game, and writes it to a file that only its owner can read. Returns the turn that the copy is at.
/// It replaces an earlier backup whole or not at all, and refuses to replace any other file.
int64_t backUp(const GameFolder& folder, const std::filesystem::path& file);

/// Makes the folder's game another. Those who work on it see one or the other.
void overwrite(const GameFolder& folder, const Database& other);

/// Checks the whole backup, and makes it the game's database, which may be damaged or missing. Returns where the
/// database that it replaced is kept, if there was one. Afterwards, call `StoredGame::republish`.
std::optional<std::filesystem::path> restore(const GameFolder& folder, const std::filesystem::path& file);

}  // namespace pbml::storage
