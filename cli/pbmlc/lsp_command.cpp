#include <optional>
#include <string>

#include "cli/common/console.hpp"
#include "cli/common/input.hpp"
#include "cli/pbmlc/commands.hpp"
#include "compiler/ide/lsp/framing.hpp"
#include "compiler/ide/lsp/server.hpp"

namespace pbml::cli {
namespace {

class LspCommand : public Command {
 public:
  LspCommand() : Command("lsp", "Serve an editor, by the Language Server Protocol on standard input and output") {
    flag("--stdio", "Changes nothing; some editors pass it", stdio_).hidden();
  }

  ExitStatus run() override {
    if (isTerminal(Stream::Input)) writeMessage("This is meant to be started by an editor. Ctrl-D ends it.\n");
    lsp::Server server([](const std::string& body) { writeOutput(lsp::frame(body)); });
    lsp::FrameReader reader;
    while (const std::optional<std::string> bytes = readSomeInput()) {
      reader.feed(*bytes);
      while (const std::optional<std::string> body = reader.next()) {
        server.receive(*body);
        flushOutput();
        // The protocol asks for status 1 if the editor did not shut the server down first.
        if (const std::optional<bool> inOrder = server.exitedInOrder())
          return *inOrder ? ExitStatus::Done : ExitStatus::BadInput;
      }
      if (!inputIsWaiting(0)) server.idle();
      flushOutput();
    }
    server.idle();
    return ExitStatus::Done;
  }

 private:
  bool stdio_ = false;
};

}  // namespace

std::unique_ptr<Command> lspCommand() { return std::make_unique<LspCommand>(); }

}  // namespace pbml::cli
