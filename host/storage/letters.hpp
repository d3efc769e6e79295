#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/storage/clock.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {

inline constexpr size_t kLongestLetter = 2'000;

/// A message from one player to others. It is no part of the game's state: the rules never see it, and `undo` and
/// `prune` leave it.
struct Letter {
  /// Among those that its reader may read, from 1.
  int64_t number = 0;
  int64_t turn = 0;
  Moment time;
  std::string sender;
  /// Empty if it is to all.
  std::vector<std::string> recipients;
  /// In UTF-8, with line feeds.
  std::string text;
};

struct LetterToSend {
  std::string sender;
  /// Names in any letter case with commas between them, or `all` if no player is called so.
  std::string recipients;
  /// As a file was saved.
  std::string_view bytes;
  /// A letter is stored at most once under the same key.
  std::string request = {};
};

bool allowsLetters(StoredGame& game);
void allowLetters(StoredGame& game, bool allowed);

/// Throws `Refusal` if letters are not allowed, a recipient is not known to the sender, or a limit is passed.
void sendLetter(StoredGame& game, const LetterToSend& letter);

// These take a name as the game spells it.

int64_t countLetters(StoredGame& game, std::string_view player);
/// Those that the player has sent or been sent, after that number, and at most `most` of them.
std::vector<Letter> readLetters(StoredGame& game, std::string_view player, int64_t after, int64_t most = INT64_MAX);

}  // namespace pbml::storage
