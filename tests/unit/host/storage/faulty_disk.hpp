#pragma once

#include <cstdint>

namespace pbml::storage {

/// While it lives, SQLite's files are on a disk that goes wrong at the Nth write, sync, truncation or deletion.
class FaultyDisk {
 public:
  enum class Fault : uint8_t {
    /// That one operation fails.
    Once,
    /// It fails, and so does every later one.
    Broken,
    /// That write is half done, and it and later writes find the disk full.
    Full,
    /// That write is half done, and the process is killed.
    Killed
  };

  FaultyDisk(Fault fault, int operation);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  /// Whether the Nth operation has come.
  bool struck() const { return remaining_ < 0; }

  /// For the file system's methods: counts an operation, and gives the status that it must fail with, or 0.
  int statusOfNext(bool isWrite);
  bool strikesNext() const { return remaining_ == 0; }

 private:
  Fault fault_;
  int remaining_;
};

}  // namespace pbml::storage
