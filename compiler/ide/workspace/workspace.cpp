#include "compiler/ide/workspace/workspace.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "compiler/input/load_world.hpp"

namespace pbml::ide {
namespace {

namespace fs = std::filesystem;

std::string worldKeyOf(const std::string& document) {
  const fs::path path(document);
  if (!path.is_absolute()) return document;
  if (path.filename() == kPhasesFileName) return (path.parent_path() / "").string();
  const std::optional<fs::path> folder = isSourceFileName(path) ? findWorldFolder(path) : std::nullopt;
  return folder ? (*folder / "").string() : document;
}

std::vector<std::string> sourcesOnDisk(const std::string& root) {
  try {
    return listSources(root);
  } catch (const FileError&) {
    // The folder has gone, which leaves the open documents.
    return {};
  }
}

}  // namespace

const std::string* Workspace::text(const std::string& document) const {
  const auto found = texts_.find(document);
  return found == texts_.end() ? nullptr : &found->second;
}

void Workspace::invalidate() {
  for (auto& entry : worlds_) entry.second.stale = true;
}

std::shared_ptr<const Analysis> Workspace::analysisOf(const std::string& document) {
  return refresh(worldKeyOf(document));
}

std::vector<std::shared_ptr<const Analysis>> Workspace::openWorlds() {
  std::set<std::string> keys;
  for (const auto& entry : texts_) keys.insert(worldKeyOf(entry.first));
  std::erase_if(worlds_, [&](const auto& entry) { return !keys.contains(entry.first); });
  std::vector<std::shared_ptr<const Analysis>> analyses;
  analyses.reserve(keys.size());
  for (const std::string& key : keys) analyses.push_back(refresh(key));
  return analyses;
}

std::shared_ptr<const Analysis> Workspace::refresh(const std::string& key) {
  const bool isFolder = key.ends_with('/');
  WorldFiles files;
  if (isFolder) {
    files = readWorld(key);
  } else {
    files.sources[key] = contentOf(key);
  }
  World& world = worlds_[key];
  const Analysis* known = world.analysis.get();
  if (known == nullptr || world.stale || known->files.phases != files.phases || known->files.sources != files.sources) {
    world = {analyse(isFolder ? key : "", isFolder, std::move(files), known)};
  }
  return world.analysis;
}

WorldFiles Workspace::readWorld(const std::string& root) const {
  std::vector<std::string> paths = sourcesOnDisk(root);
  for (auto open = texts_.lower_bound(root); open != texts_.end() && open->first.starts_with(root); ++open) {
    const std::string& document = open->first;
    const std::string path = document.substr(root.size());
    if (!isSourceFileName(path) || std::ranges::find(paths, path) != paths.end()) continue;
    // It is unsaved, or was opened through a link and must not be read twice.
    std::error_code ignored;
    std::erase_if(paths, [&](const std::string& listed) { return fs::equivalent(root + listed, document, ignored); });
    paths.push_back(path);
  }
  WorldFiles files;
  files.phases = contentOf(root + files.phasesPath);
  files.readTable = tableReader(root);
  for (const std::string& path : paths) files.sources[path] = contentOf(root + path);
  return files;
}

std::string Workspace::contentOf(const std::string& document) const {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (const std::string* open = text(document)) {
    // Decoding would drop the mark, which the editor counts as a column. A no-break space keeps its place.
    return open->starts_with(kByteOrderMark) ? "\u00A0" + open->substr(kByteOrderMark.size()) : *open;
  }
  try {
    return document.starts_with('/') ? readSourceBytes(document) : "";
  } catch (const FileError&) {
    return {};
  }
}

}  // namespace pbml::ide
