#include "core/debug/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace pbml {

void failAssertion(const char* condition, const char* contract, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: internal error: `%s` does not hold. %s\n", file, line, condition, contract);
  std::abort();
}

}  // namespace pbml
