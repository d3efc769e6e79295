#include "compiler/syntax/ast.hpp"

#include <array>
#include <cstddef>
#include <string_view>

namespace pbml::ast {

std::string_view spelling(UnaryOp op) {
  static constexpr std::array kSpellings = {"-", "+", "!", "~"};
  return kSpellings.at(static_cast<size_t>(op));
}

std::string_view spelling(BinaryOp op) {
  static constexpr std::array kSpellings = {
      "||", "&&", "|", "^", "&", "==", "!=", "<", "<=", ">", ">=", "<<", ">>", "+", "-", "*", "/", "%"};
  return kSpellings.at(static_cast<size_t>(op));
}

}  // namespace pbml::ast
