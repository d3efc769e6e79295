#include "cli/common/console.hpp"
#include "cli/common/input.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/orders_folder.hpp"
#include "cli/pbml/play_options.hpp"
#include "compiler/ide/lsp/framing.hpp"
#include "host/frontends/dap/adapter.hpp"

namespace pbml::cli {

namespace {

class DapCommand : public Command {
 public:
  DapCommand() : Command("dap", "Debug for an editor, by the Debug Adapter Protocol on standard input and output") {
    play_.addTo(*this);
  }

  ExitStatus run() override {
    if (isTerminal(Stream::Input)) writeMessage("This is meant to be started by an editor. Ctrl-D ends it.\n");
    const auto send = [](const std::string& body) {
      writeOutput(lsp::frame(body));
      flushOutput();
    };
    const auto openOrders = [](const std::filesystem::path& path) {
      return [folder = OrdersFolder(path)](const host::Session& session) mutable { return folder.read(session); };
    };
    dap::Adapter adapter(
        {send, [] { return inputIsWaiting(0); }, openOrders, play_.rulesOptions(), play_.gameOptions()});
    lsp::FrameReader reader;
    while (!adapter.isDisconnected()) {
      if (const std::optional<std::string> body = reader.next()) {
        adapter.receive(*body);
      } else if (adapter.isRunning() && !inputIsWaiting(0)) {
        adapter.run();
      } else if (const std::optional<std::string> bytes = readSomeInput()) {
        reader.feed(*bytes);
      } else {
        break;
      }
    }
    return ExitStatus::Done;
  }

 private:
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> dapCommand() { return std::make_unique<DapCommand>(); }

}  // namespace pbml::cli
