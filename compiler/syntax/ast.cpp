#include "compiler/syntax/ast.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace pbml::ast {
namespace {

struct BinaryOperator {
  std::string_view spelling;
  int precedence;
};

/// In the order of `BinaryOp`.
constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({{"||", 1},
                                                                 {"&&", 2},
                                                                 {"|", 3},
                                                                 {"^", 4},
                                                                 {"&", 5},
                                                                 {"==", 6},
                                                                 {"!=", 6},
                                                                 {"<", 7},
                                                                 {"<=", 7},
                                                                 {">", 7},
                                                                 {">=", 7},
                                                                 {"<<", 8},
                                                                 {">>", 8},
                                                                 {"+", 9},
                                                                 {"-", 9},
                                                                 {"*", 10},
                                                                 {"/", 10},
                                                                 {"%", 10}});

}  // namespace

std::string_view spelling(UnaryOp op) {
  static constexpr std::array kSpellings = {"-", "+", "!", "~"};
  return kSpellings.at(static_cast<size_t>(op));
}

std::string_view spelling(BinaryOp op) { return kBinaryOperators.at(static_cast<size_t>(op)).spelling; }

int precedence(BinaryOp op) { return kBinaryOperators.at(static_cast<size_t>(op)).precedence; }

BinaryOp binaryOperator(std::string_view text) {
  return static_cast<BinaryOp>(std::ranges::find(kBinaryOperators, text, &BinaryOperator::spelling) -
                               kBinaryOperators.begin());
}

}  // namespace pbml::ast
