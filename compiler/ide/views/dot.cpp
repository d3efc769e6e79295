#include "compiler/ide/views/dot.hpp"

namespace pbml {

std::string dotString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    switch (letter) {
      case '\n': quoted += "\\l"; break;
      case '"': quoted += "\\\""; break;
      case '\\': quoted += "\\\\"; break;
      case '&': quoted += "&amp;"; break;
      default: quoted += letter;
    }
  }
  return quoted + "\"";
}

std::string dotHeader(std::string_view name) {
  return fmt::format(R"(digraph {} {{
  graph [fontname=Helvetica, fontsize=12, style=rounded, color=gray50, labeljust=l];
  node [fontname=Helvetica, fontsize=12, shape=box, style="rounded,filled", fillcolor=aliceblue];
  edge [fontname=Helvetica, fontsize=10];
)",
                     dotString(name));
}

}  // namespace pbml
