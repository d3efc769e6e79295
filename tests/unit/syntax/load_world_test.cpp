#include "compiler/input/load_world.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "tests/unit/syntax/support.hpp"

namespace pbml::test {
namespace {

namespace fs = std::filesystem;

class LoadWorld : public testing::Test {
 protected:
  void SetUp() override {
    write("w/0.phases", "MAIN");
    write("w/main.pbml", "class A {}");
  }
  void TearDown() override { fs::remove_all(root_); }

  fs::path at(const std::string& path) const { return root_ / path; }
  void write(const std::string& path, const std::string& bytes) const {
    createFolders(at(path).parent_path());
    writeFile(at(path), bytes, {.durable = false});
  }
  void expectRefusal(const std::string& path, const char* reason) const {
    EXPECT_THAT([&] { loadWorld(at(path)); }, testing::ThrowsMessage<FileError>(testing::HasSubstr(reason)));
  }

 private:
  fs::path root_ = fs::path(testing::TempDir()) / ("pbml-load-" + std::to_string(getpid()));
};

TEST_F(LoadWorld, ReadsSourcesOnceAndInBytewiseOrder) {
  for (const char* name : {"a/z.PbML", "a.pbml", "Z.pbml", ".#a.pbml", "a.pbml~", ".git/b.pbml", "notes.txt"}) {
    write(std::string("w/") + name, "");
  }
  write("common/s.pbml", "");
  fs::create_directory_symlink("..", at("w/a/loop"));
  fs::create_directory_symlink("../common", at("w/linked"));
  fs::create_symlink("main.pbml", at("w/alias.pbml"));
  EXPECT_THAT(listSources(at("w")), testing::ElementsAre("Z.pbml", "a.pbml", "a/z.PbML", "linked/s.pbml", "main.pbml"));
}

TEST_F(LoadWorld, FindsTheWorldOfAFileAndTakesItsUnsavedText) {
  const WorldFiles world = loadWorld(at("w/ships/new.pbml"), {.unsavedText = "class B {}"});
  EXPECT_EQ(world.displayRoot, at("w/").string());
  EXPECT_EQ(world.sources, (FileBytes{{"main.pbml", "class A {}"}, {"ships/new.pbml", "class B {}"}}));
  EXPECT_EQ(loadWorld(at("w/0.phases"), {.unsavedText = "END"}).phases, "END");
}

TEST_F(LoadWorld, TakesAnotherPhasesFile) {
  write("short.phases", "END");
  const WorldFiles world = loadWorld(at("w"), {.phasesFile = at("short.phases")});
  EXPECT_EQ(world.phases, "END");
  EXPECT_EQ(world.phasesPath, "../short.phases");
}

TEST_F(LoadWorld, SaysWhatIsMissing) {
  createFolders(at("empty"));
  write("lone/a.pbml", "");
  write("w/notes.txt", "");
  expectRefusal("empty", "holds no .pbml file");
  expectRefusal("lone", "the phases file is missing");
  expectRefusal("lone/a.pbml", "no folder above it has a 0.phases");
  expectRefusal("w/notes.txt", "nor a .pbml file");
  expectRefusal("w/nowhere", "No such file");
}

TEST_F(LoadWorld, RecordsTablesAndReadsNoneFromOutside) {
  write("w/data/t.csv", "a,b");
  write("secret.csv", "x");
  fs::create_symlink("../secret.csv", at("w/link.csv"));
  WorldFiles world = loadWorld(at("w"));
  EXPECT_EQ(world.table("./data/t.csv"), "a,b");
  for (const std::string& path : {std::string("../secret.csv"), std::string("link.csv"), at("secret.csv").string()}) {
    EXPECT_THROW(world.table(path), FileError) << path;
  }
  EXPECT_EQ(world.tables, (FileBytes{{"data/t.csv", "a,b"}}));
  world.readTable = nullptr;
  EXPECT_EQ(world.table("data/t.csv"), "a,b");
  EXPECT_THROW(world.table("other.csv"), FileError);
}

TEST_F(LoadWorld, GivesOneErrorForAFileThatIsTooLargeOrNotText) {
  const auto codes = [&] { return parseWorld(loadWorld(at("w"))).diagnostics(); };
  write("w/main.pbml", "class \xff {} class \xff {}");
  EXPECT_THAT(codes(), testing::ElementsAre(testing::Field(&Diagnostic::code, Code::BadEncoding)));
  fs::resize_file(at("w/main.pbml"), kMaxSourceBytes + 1);
  EXPECT_THAT(codes(), testing::ElementsAre(testing::Field(&Diagnostic::code, Code::Limit)));
}

TEST_F(LoadWorld, DecodesUtf16AndKeepsUnchangedTrees) {
  write("w/wide.pbml", std::string("\xff\xfe"
                                   "f\0(\0)\0{\0}\0\r\0\n\0",
                                   16));
  WorldFiles world = loadWorld(at("w"));
  const ParsedWorld first = parseWorld(world);
  EXPECT_THAT(first.diagnostics(), testing::IsEmpty());
  world.sources["main.pbml"] = "class B {}";
  const ParsedWorld second = parseWorld(world, &first);
  EXPECT_NE(second.files.at(0), first.files.at(0));
  EXPECT_EQ(second.files.at(1), first.files.at(1));
}

}  // namespace
}  // namespace pbml::test
