#include "core/io/file.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>

namespace pbml {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::Property;
using testing::Throws;
using testing::ThrowsMessage;

class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "pbml-test-XXXXXX";
    ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    file = folder / "a.txt";
  }
  void TearDown() override { fs::remove_all(folder); }

  fs::path folder;
  fs::path file;
};

TEST_F(Files, ReadsUpToTheLimit) {
  writeFile(file, "four");
  EXPECT_EQ(readFile(file, 4), "four");
  EXPECT_THAT([&] { readFile(file, 3); }, Throws<FileError>(Property(&FileError::kind, FileError::Kind::TooLarge)));
}

TEST_F(Files, NamesThePathAndTheCause) {
  EXPECT_THAT([&] { readFile(file, 9); },
              ThrowsMessage<FileError>("cannot read " + file.string() + ": No such file or directory"));
  EXPECT_THAT([&] { readFile(folder, 9); }, ThrowsMessage<FileError>(EndsWith("it is a folder")));
  EXPECT_THAT([&] { writeFile(folder, ""); }, ThrowsMessage<FileError>(EndsWith("Is a directory")));
  EXPECT_THAT([&] { writeFile(file / "b", ""); },
              ThrowsMessage<FileError>(EndsWith("a.txt/b: No such file or directory")));
}

TEST_F(Files, DoesNotWaitForAPipe) {
  ASSERT_EQ(::mkfifo(file.c_str(), 0600), 0);
  EXPECT_THROW(readFile(file, 9), FileError);
  EXPECT_THROW(writeFile(file, "text"), FileError);
  EXPECT_TRUE(fs::is_fifo(file));
}

TEST_F(Files, KeepsLinksAndPermissions) {
  writeFile(file, "old", {.secret = true});
  fs::create_symlink(file, folder / "link");
  writeFile(folder / "link", "new");
  EXPECT_EQ(readFile(file, 9), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  writeFile(file, "old");
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tight{4, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(writeFile(file, "longer than four bytes"), FileError);
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(readFile(file, 99), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

}  // namespace
}  // namespace pbml
