#include <memory>
#include <string>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "cli/pbmlc/world_command.hpp"
#include "compiler/ide/views/dot.hpp"
#include "core/text/nearest_name.hpp"

namespace pbml::cli {
namespace {

const sema::ObjectInfo& objectTypeNamed(const sema::Model& model, const std::string& name) {
  NearestName nearest(name);
  for (const sema::ObjectInfo& object : model.objects) {
    if (object.name == name) return object;
    nearest.consider(object.name);
  }
  const std::string hint = nearest.best() ? fmt::format("; did you mean `{}`?", *nearest.best()) : "";
  throw UsageError(fmt::format("the world has no class or behavior `{}`{}", name, hint));
}

class GraphCommand : public WorldCommand {
 public:
  GraphCommand() : WorldCommand("graph", "Draw a class's states or the turn's steps, as Graphviz DOT") {
    option("--states", "CLASS", "Draw the states and transitions of this class or behavior", className_);
    flag("--phases", "Draw the steps of a turn with their handlers", phases_);
  }

  ExitStatus run() override {
    if (phases_ == className_.has_value()) throw UsageError("give either --states CLASS or --phases");
    const Compilation compilation = compileOrFail();
    const sema::Model& model = *compilation.model;
    writeOutput(phases_ ? drawPhases(model) : drawStates(model, objectTypeNamed(model, *className_)));
    return ExitStatus::Done;
  }

 private:
  std::optional<std::string> className_;
  bool phases_ = false;
};

}  // namespace

std::unique_ptr<Command> graphCommand() { return std::make_unique<GraphCommand>(); }

}  // namespace pbml::cli
