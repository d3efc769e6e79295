#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/program/program.hpp"

// A `.pbc` file: a program with its sources, for trial runs by the release that built it.

namespace pbml {

/// Bytes that are no program of this release. The message completes "X.pbc …", and says what to do.
class BytecodeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Equal programs give equal bytes.
std::string encodeProgram(const Program& program);
/// Throws `BytecodeError`. The checksum finds damage; it does not make a stranger's file safe to run.
Program decodeProgram(std::string_view bytes);

/// Whether a path is that of a `.pbc` file, in any case.
bool isBytecodePath(const std::filesystem::path& path);
/// Throws `FileError`, or `BytecodeError` with the path in its message.
Program readBytecodeFile(const std::filesystem::path& path);

}  // namespace pbml
