#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <string>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "compiler/ide/lsp/framing.hpp"
#include "compiler/ide/lsp/server.hpp"

namespace pbml::cli {
namespace {

/// Waits for at most `milliseconds`, or if that is negative for ever.
bool inputIsWaiting(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return ::poll(&input, 1, milliseconds) > 0;
}

/// False at the end of the input.
bool readInput(lsp::FrameReader& reader) {
  std::array<char, size_t{1} << 16U> bytes{};
  inputIsWaiting(-1);
  const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count > 0) reader.feed({bytes.data(), static_cast<size_t>(count)});
  return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

class LspCommand : public Command {
 public:
  LspCommand() : Command("lsp", "Serve an editor, by the Language Server Protocol on standard input and output") {
    flag("--stdio", "Changes nothing; some editors pass it", stdio_).hidden();
  }

  ExitStatus run() override {
    if (isTerminal(Stream::Input)) writeMessage("This is meant to be started by an editor. Ctrl-D ends it.\n");
    lsp::Server server([](const std::string& body) { writeOutput(lsp::frame(body)); });
    lsp::FrameReader reader;
    while (readInput(reader)) {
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
