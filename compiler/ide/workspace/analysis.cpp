#include "compiler/ide/workspace/analysis.hpp"

#include <utility>

namespace pbml::ide {

const ast::File* Analysis::tree(FileId file) const {
  return file != kPhasesFileId && file <= parsed.files.size() ? parsed.files[file - 1].get() : nullptr;
}

std::optional<std::string> Analysis::documentOf(FileId file) const {
  if (file >= compilation.sources.files.size() || (file == kPhasesFileId && !hasPhases)) return std::nullopt;
  const std::string& path = source(file).path();
  if (file > parsed.files.size() && path.starts_with('<')) return std::nullopt;
  return root + path;
}

std::optional<FileId> Analysis::fileOf(std::string_view document) const {
  for (FileId file = 0; file <= parsed.files.size(); ++file) {
    if (documentOf(file) == document) return file;
  }
  return std::nullopt;
}

std::shared_ptr<const Analysis> analyse(std::string root, bool hasPhases, WorldFiles files, const Analysis* previous) {
  auto analysis = std::make_shared<Analysis>();
  analysis->root = std::move(root);
  analysis->hasPhases = hasPhases;
  analysis->files = std::move(files);
  analysis->parsed = parseWorld(analysis->files, previous == nullptr ? nullptr : &previous->parsed);
  if (!hasPhases) {
    analysis->parsed.phases.diagnostics = {
        {Code::BadPhasesFile,
         {1, 0, 0},
         "no folder above this file has a `0.phases`, so it is checked alone",
         {},
         Fix{"create `0.phases` in the world's folder, with a line such as `MAIN`"}}};
  }
  analysis->compilation = compile(analysis->files, analysis->parsed, {.checkOnly = true, .index = true});
  return analysis;
}

std::shared_ptr<const Analysis> analyseWith(const Analysis& base, const FileBytes& changed) {
  WorldFiles files = base.files;
  for (const auto& [path, text] : changed) (path == files.phasesPath ? files.phases : files.sources[path]) = text;
  return analyse(base.root, base.hasPhases, std::move(files), &base);
}

}  // namespace pbml::ide
