#pragma once

#include <memory>
#include <vector>

#include "compiler/input/debugging.hpp"
#include "compiler/input/parsed_world.hpp"
#include "compiler/input/world_files.hpp"
#include "core/diagnostics/diagnostic.hpp"
#include "core/program/program.hpp"

namespace pbml {

namespace sema {
struct Model;
}

struct CompileOptions {
  /// Stops after checking, so that there is no program.
  bool checkOnly = false;
  /// Makes the model record each use of a name and the type of each expression, for an editor.
  bool index = false;
  /// If not null, each statement of the world tells an observer when it is reached.
  const Debugging* debugging = nullptr;
};

struct Compilation {
  /// What spans point into: the world's files, then the libraries and tables that it uses.
  SourceSet sources;
  /// Errors and warnings of every stage, in source order.
  std::vector<Diagnostic> diagnostics;
  /// What the checker understood, errors or not.
  std::shared_ptr<const sema::Model> model;
  /// Null after an error, and with `checkOnly`.
  std::shared_ptr<const Program> program;

  bool hasErrors() const;
};

/// Parses, checks and lowers a world. The tables that it reads are added to `files`.
Compilation compile(WorldFiles& files, const CompileOptions& options = {});

/// The same for a caller that keeps the trees of `files` from one edit to the next.
Compilation compile(WorldFiles& files, const ParsedWorld& parsed, const CompileOptions& options = {});

}  // namespace pbml
