#include "cli/common/application.hpp"
#include "cli/pbmlc/commands.hpp"

int main(int argc, char** argv) {
  using namespace pbml::cli;
  const Application application(
      "pbmlc", "Check, compile and document worlds written in PbML",
      {checkCommand, buildCommand, disasmCommand, graphCommand, docCommand, fmtCommand, explainCommand, lspCommand});
  return runApplication(application, argc, argv);
}
