#include "cli/common/application.hpp"
#include "cli/pbml/commands.hpp"

int main(int argc, char** argv) {
  using namespace pbml::cli;
  const Application application(
      "pbml", "Host and play games written in PbML",
      {initCommand,   runCommand,     testCommand,   simCommand,    auditCommand,   engineCommand, dapCommand,
       newCommand,    submitCommand,  reportCommand, ordersCommand, statusCommand,  joinCommand,   dumpCommand,
       loadCommand,   undoCommand,    replayCommand, serveCommand,  upgradeCommand, playCommand,   whyCommand,
       mailCommand,   messageCommand, seatCommand,   pauseCommand,  resumeCommand,  extendCommand, configCommand,
       backupCommand, restoreCommand, pruneCommand});
  return runApplication(application, argc, argv);
}
