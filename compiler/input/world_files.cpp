#include "compiler/input/world_files.hpp"

#include <filesystem>

namespace pbml {

const std::string& WorldFiles::table(std::string_view path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  if (normal.empty() || normal.has_root_path() || *normal.begin() == ".." ||
      path.find('\0') != std::string_view::npos) {
    throw FileError("read", path, "a table must be a file inside the world's folder");
  }
  const std::string key = normal.generic_string();
  if (const auto known = tables.find(key); known != tables.end()) return known->second;
  if (!readTable) throw FileError("read", path, "it is not among the world's files", FileError::Kind::Missing);
  return tables.emplace(key, readTable(key)).first->second;
}

}  // namespace pbml
