#include "vm/ir/counts.hpp"

#include <gmock/gmock.h>

#include "tests/unit/host/table.hpp"
#include "vm/ir/build.hpp"
#include "vm/ir/ownership.hpp"

namespace pbml::host {
namespace {

// The passes are trusted because of this check, so it must notice any one release that is lost or doubled.
TEST(CountChecker, FindsEachReleaseThatIsLeftOutOrRepeated) {
  const auto rules = rulesFrom(R"(
    int longest(string[] words, string spare) {
      var best = spare + "!";
      for (word in words) { if (word == "") return 0; if (word.size() > best.size()) best = word + "?"; }
      return best.size();
    })");
  const Program& program = rules->program();
  vm::ir::Code code = vm::ir::build(program, *std::ranges::find(program.functions, "longest", &Function::name));
  vm::ir::placeCounts(code, {});
  ASSERT_EQ(vm::ir::findMiscount(code), std::nullopt);

  int releases = 0;
  for (size_t block = 0; block < code.blocks.size(); ++block) {
    for (ptrdiff_t place = 0; place < std::ssize(code.blocks[block].instructions); ++place) {
      const vm::ir::Instruction release = *(code.blocks[block].instructions.begin() + place);
      if (!release.is(vm::ir::Operation::Release)) continue;
      ++releases;
      vm::ir::Code leaking = code;
      leaking.blocks[block].instructions.erase(leaking.blocks[block].instructions.begin() + place);
      EXPECT_NE(vm::ir::findMiscount(leaking), std::nullopt);
      vm::ir::Code doubled = code;
      doubled.blocks[block].instructions.insert(doubled.blocks[block].instructions.begin() + place, release);
      EXPECT_NE(vm::ir::findMiscount(doubled), std::nullopt);
    }
  }
  EXPECT_GE(releases, 4);
}

}  // namespace
}  // namespace pbml::host
