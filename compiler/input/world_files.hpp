#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/io/file.hpp"

namespace pbml {

inline constexpr std::string_view kPhasesFileName = "0.phases";
inline constexpr std::string_view kGuideFileName = "RULES.md";
inline constexpr std::string_view kPictureFileName = "0.map.svg";
inline constexpr size_t kMaxSourceBytes = size_t{16} << 20U;

/// Raw bytes by path, relative to the world's folder and with `/` separators. A map keeps them in bytewise order.
using FileBytes = std::map<std::string, std::string>;

/// Everything that the compiler reads of a world, undecoded. After compiling, it is the whole of the rules: a game can
/// store `phases`, `sources` and `tables`, and compile them again without the folder.
struct WorldFiles {
  /// Put before each path in messages: empty, or ending in `/`.
  std::string displayRoot;
  std::string phasesPath{kPhasesFileName};
  std::string phases;
  /// Every `.pbml` file.
  FileBytes sources;
  /// The tables that have been asked for.
  FileBytes tables;
  /// `RULES.md`, or empty.
  std::string guide;
  /// `0.map.svg`, or empty.
  std::string picture;
  /// Of a stored game: the text of each option's value, by name. The compiler does not read them.
  FileBytes options;
  /// Fetches a table that is not among `tables`, or throws `FileError`. Unset in a world without a folder.
  std::function<std::string(const std::string& path)> readTable;

  /// The bytes of `table("path")`, which are kept in `tables`.
  /// Throws `FileError` if the file is missing, too large or outside the world's folder.
  const std::string& table(std::string_view path);
};

}  // namespace pbml
