#include "host/storage/page_checksums.hpp"

#include <sqlite3.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <new>

#include <utility>
#include "core/debug/assert.hpp"

namespace pbml::storage {
namespace {

constexpr int kPageContentBytes = kPageBytes - kPageChecksumBytes;
constexpr int kFileHeaderBytes = 100;

thread_local bool metDamagedPage = false;

using Page = std::array<char, kPageBytes>;

/// The page's number is the seed, so that a good page in the wrong place is damage too.
uint64_t checksumOfPage(const char* page, sqlite3_int64 offset) {
  const auto number = static_cast<uint64_t>(offset / kPageBytes) + 1;
  if (number > 1) return XXH3_64bits_withSeed(page, kPageContentBytes, number);
  // SQLite's own backup rewrites these fields of the header in its copy: two counts of changes, the count of changes
  // to the schema, and the library's version. They only tell a program when to drop what it has cached.
  Page first{};
  std::memcpy(first.data(), page, kPageContentBytes);
  for (const int field : {24, 40, 92, 96}) std::fill_n(first.begin() + field, sizeof(uint32_t), 0);
  return XXH3_64bits_withSeed(first.data(), kPageContentBytes, number);
}

/// The default file system's own file lies right after ours, in the memory that SQLite provides.
sqlite3_file* innerFile(sqlite3_file* file) { return file + 1; }

int readChecked(sqlite3_file* file, void* bytes, int count, sqlite3_int64 offset) {
  sqlite3_file* const inner = innerFile(file);
  // SQLite peeks at the header, even while another program writes it, and then reads the first page under a lock.
  if (offset + count <= kFileHeaderBytes) return inner->pMethods->xRead(inner, bytes, count, offset);
  // Newer versions read just a part of a page that holds the rest of a long row.
  const sqlite3_int64 start = offset - offset % kPageBytes;
  if (offset + count > start + kPageBytes) return SQLITE_IOERR_DATA;
  Page page{};
  const int status = inner->pMethods->xRead(inner, page.data(), kPageBytes, start);
  if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ) return status;
  uint64_t stored = 0;
  std::memcpy(&stored, page.data() + kPageContentBytes, sizeof stored);
  if (stored != checksumOfPage(page.data(), start)) {
    metDamagedPage = true;
    return SQLITE_IOERR_DATA;
  }
  std::memcpy(bytes, page.data() + (offset - start), static_cast<size_t>(count));
  return SQLITE_OK;
}

int writeWithChecksum(sqlite3_file* file, const void* bytes, int count, sqlite3_int64 offset) {
  if (count != kPageBytes || offset % kPageBytes != 0) return SQLITE_IOERR_DATA;
  // The checksum goes into SQLite's cached page, as in its own checksum extension. The journal is filled from that
  // cache, so a program that knows nothing of checksums still rolls back to good pages.
  char* const page = static_cast<char*>(const_cast<void*>(bytes));
  const uint64_t checksum = checksumOfPage(page, offset);
  std::memcpy(page + kPageContentBytes, &checksum, sizeof checksum);
  return innerFile(file)->pMethods->xWrite(innerFile(file), page, count, offset);
}

template <auto kMethod, typename... Arguments>
int passToInnerFile(sqlite3_file* file, Arguments... arguments) {
  return (innerFile(file)->pMethods->*kMethod)(innerFile(file), arguments...);
}

/// Version 1 has no mapped memory, through which pages could be read unchecked.
constexpr sqlite3_io_methods kChecksummingMethods = {
    .iVersion = 1,
    .xClose = passToInnerFile<&sqlite3_io_methods::xClose>,
    .xRead = readChecked,
    .xWrite = writeWithChecksum,
    .xTruncate = passToInnerFile<&sqlite3_io_methods::xTruncate>,
    .xSync = passToInnerFile<&sqlite3_io_methods::xSync>,
    .xFileSize = passToInnerFile<&sqlite3_io_methods::xFileSize>,
    .xLock = passToInnerFile<&sqlite3_io_methods::xLock>,
    .xUnlock = passToInnerFile<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = passToInnerFile<&sqlite3_io_methods::xCheckReservedLock>,
    .xFileControl = passToInnerFile<&sqlite3_io_methods::xFileControl>,
    .xSectorSize = passToInnerFile<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = passToInnerFile<&sqlite3_io_methods::xDeviceCharacteristics>,
    .xShmMap = nullptr,
    .xShmLock = nullptr,
    .xShmBarrier = nullptr,
    .xShmUnmap = nullptr,
    .xFetch = nullptr,
    .xUnfetch = nullptr};

int openChecksummed([[maybe_unused]] sqlite3_vfs* self, const char* path, sqlite3_file* file, int flags,
                    int* openedAs) {
  sqlite3_vfs* const base = sqlite3_vfs_find(nullptr);
  PBML_ASSERT(base->szOsFile < self->szOsFile, "SQLite provides room for the default file system's file.");
  if ((static_cast<unsigned>(flags) & SQLITE_OPEN_MAIN_DB) == 0) return base->xOpen(base, path, file, flags, openedAs);
  const int status = base->xOpen(base, path, innerFile(file), flags, openedAs);
  file->pMethods = innerFile(file)->pMethods == nullptr ? nullptr : &kChecksummingMethods;
  return status;
}

int deleteByDefault(sqlite3_vfs* /*self*/, const char* path, int syncFolder) {
  sqlite3_vfs* const base = sqlite3_vfs_find(nullptr);
  return base->xDelete(base, path, syncFolder);
}

const char* registerChecksumming() {
  static sqlite3_vfs fileSystem;
  const sqlite3_vfs* const base = sqlite3_vfs_find(nullptr);
  if (base == nullptr) throw std::bad_alloc();
  fileSystem = *base;
  fileSystem.zName = "pbml-checksums";
  fileSystem.szOsFile += static_cast<int>(sizeof(sqlite3_file));
  fileSystem.xOpen = openChecksummed;
  fileSystem.xDelete = deleteByDefault;
  sqlite3_vfs_register(&fileSystem, 0);
  return fileSystem.zName;
}

}  // namespace

const char* checksummingFileSystem() {
  static const char* const kName = registerChecksumming();
  return kName;
}

bool takeNewsOfDamagedPage() { return std::exchange(metDamagedPage, false); }

int readUnchecked(sqlite3_file* file, std::span<char> bytes, int64_t offset) {
  if (file->pMethods == &kChecksummingMethods) file = innerFile(file);
  return file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), offset);
}

}  // namespace pbml::storage
