#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/input/parsed_world.hpp"
#include "compiler/syntax/ast.hpp"
#include "core/io/file.hpp"

namespace pbml::test {

using Tree = std::shared_ptr<const ast::File>;

inline Tree parse(const std::string& text) { return parseBytes(1, "test.pbml", text); }

/// Holds every construct of the language.
inline std::string sample() { return readFile(PBML_SOURCE_DIR "/tests/unit/syntax/sample.pbml", kMaxSourceBytes); }

/// Each as `line: message; advice`.
inline std::vector<std::string> errors(const Tree& tree) {
  std::vector<std::string> list;
  for (const Diagnostic& error : tree->diagnostics) {
    list.push_back(std::to_string(tree->source->position(error.span.begin).line) + ": " + error.message + "; " +
                   error.fix.value_or(Fix{}).advice);
  }
  return list;
}

inline std::string repeated(const std::string& text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace pbml::test
