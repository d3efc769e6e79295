#include "tests/unit/host/storage/faulty_disk.hpp"

#include <sqlite3.h>

#include <csignal>
#include <map>

namespace pbml::storage {
namespace {

/// The real file system's table of methods, with some replaced. It is the first member, so a file leads to all this.
struct PatchedMethods {
  sqlite3_io_methods patched;
  const sqlite3_io_methods* real;
};

FaultyDisk* activeDisk = nullptr;
sqlite3_vfs* realVfs = nullptr;
sqlite3_vfs faultyVfs;

const sqlite3_io_methods& realMethodsOf(sqlite3_file* file) {
  return *reinterpret_cast<const PatchedMethods*>(file->pMethods)->real;
}

int faultyWrite(sqlite3_file* file, const void* bytes, int count, sqlite3_int64 offset) {
  if (activeDisk->strikesNext()) realMethodsOf(file).xWrite(file, bytes, count / 2, offset);
  const int status = activeDisk->statusOfNext(true);
  return status != SQLITE_OK ? status : realMethodsOf(file).xWrite(file, bytes, count, offset);
}

int faultyTruncate(sqlite3_file* file, sqlite3_int64 size) {
  const int status = activeDisk->statusOfNext(false);
  return status != SQLITE_OK ? status : realMethodsOf(file).xTruncate(file, size);
}

/// No test cuts the power, so it need not wait for the disk.
int faultySync(sqlite3_file* /*file*/, int /*flags*/) { return activeDisk->statusOfNext(false); }

int faultyDelete(sqlite3_vfs* /*vfs*/, const char* path, int /*syncFolder*/) {
  const int status = activeDisk->statusOfNext(false);
  return status != SQLITE_OK ? status : realVfs->xDelete(realVfs, path, 0);
}

int faultyOpen(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags, int* openedAs) {
  static std::map<const sqlite3_io_methods*, PatchedMethods> tables;
  const int status = realVfs->xOpen(realVfs, path, file, flags, openedAs);
  if (file->pMethods == nullptr) return status;
  PatchedMethods& table = tables[file->pMethods] = {*file->pMethods, file->pMethods};
  table.patched.xWrite = faultyWrite;
  table.patched.xTruncate = faultyTruncate;
  table.patched.xSync = faultySync;
  file->pMethods = &table.patched;
  return status;
}

}  // namespace

FaultyDisk::FaultyDisk(Fault fault, int operation) : fault_(fault), remaining_(operation) {
  activeDisk = this;
  realVfs = sqlite3_vfs_find(nullptr);
  faultyVfs = *realVfs;
  faultyVfs.zName = "faulty";
  faultyVfs.xOpen = faultyOpen;
  faultyVfs.xDelete = faultyDelete;
  sqlite3_vfs_register(&faultyVfs, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&faultyVfs);
  sqlite3_vfs_register(realVfs, 1);
  activeDisk = nullptr;
}

int FaultyDisk::statusOfNext(bool isWrite) {
  const bool isFirst = remaining_-- == 0;
  if (!struck()) return SQLITE_OK;
  switch (fault_) {
    case Fault::Once: return isFirst ? SQLITE_IOERR : SQLITE_OK;
    case Fault::Full: return isFirst || isWrite ? SQLITE_FULL : SQLITE_OK;
    case Fault::Killed: std::raise(SIGKILL); break;
    case Fault::Broken: break;
  }
  return SQLITE_IOERR;
}

}  // namespace pbml::storage
