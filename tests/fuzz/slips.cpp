#include "tests/fuzz/slips.hpp"

#include <algorithm>
#include <random>
#include <string_view>
#include <vector>

#include "compiler/syntax/token.hpp"
#include "core/text/utf8.hpp"

namespace pbml::fuzz {
namespace {

const std::vector<std::string_view>& vocabulary() {
  static const std::vector<std::string_view> kWords = [] {
    std::vector<std::string_view> words = syntax::reservedWords();
    for (const syntax::Token& token :
         syntax::tokenize(R"({ } ( ) [ ] ; , . : :: ? = += == < > - ! .. 0 -1 0.5 9223372036854775807 "" [] [:] world )"
                          "owner parent id name map state when handles command effect on instead ask view option")
             .tokens)
      words.push_back(token.text);
    words.insert(words.end(), {"\n", "\""});
    return words;
  }();
  return kWords;
}

}  // namespace

std::string withSlip(const std::string& source, uint32_t seed) {
  if (!isValidUtf8(source)) return source;
  const syntax::TokenList tokens = syntax::tokenize(source).tokens;
  std::mt19937 dice(seed);
  const auto below = [&](size_t bound) { return dice() % bound; };
  const auto startOf = [&](size_t token) -> size_t { return tokens[std::min(token, tokens.size() - 1)].begin; };
  const size_t at = below(tokens.size());
  const auto inPlaceOf = [&](size_t count, std::string_view text) {
    return source.substr(0, startOf(at)).append(text) + ' ' + source.substr(startOf(at + count));
  };
  const auto run = [&](size_t first, size_t count) {
    return source.substr(startOf(first), startOf(first + count) - startOf(first));
  };
  size_t other = below(tokens.size());
  switch (below(8)) {
    case 0: return source.substr(0, startOf(at));
    case 1: return run(at, 1 + below(12));
    case 2: return inPlaceOf(1 + below(3), "");
    case 3: {
      const size_t count = below(2);
      return inPlaceOf(count, vocabulary()[below(vocabulary().size())]);
    }
    case 4: return inPlaceOf(0, run(other, 1 + below(12)));
    default:
      // Another token of the same kind mostly parses, and so reaches the checker and the rules.
      while (tokens[other].kind != tokens[at].kind) other = (other + 1) % tokens.size();
      return inPlaceOf(1, tokens[other].text);
  }
}

}  // namespace pbml::fuzz
