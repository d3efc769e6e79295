#include "compiler/input/load_world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include "core/text/unicode.hpp"

namespace pbml {
namespace {

namespace fs = std::filesystem;

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool isPresent(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// The path with its links resolved, as far as they can be.
fs::path realPath(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path).lexically_normal() : real;
}

class SourceLister {
 public:
  explicit SourceLister(fs::path root) : root_(std::move(root)) {}

  std::vector<std::string> run() && {
    visit({});
    // Links come last, so that a file that is also there in person keeps its own name.
    for (; !links_.empty(); links_.pop_front()) visit(links_.front());
    std::ranges::sort(found_);
    return std::move(found_);
  }

 private:
  void visit(const fs::path& relative) {
    const fs::path path = relative.empty() ? root_ : root_ / relative;
    const bool folder = relative.empty() || isFolder(path);
    if ((!folder && !isSourceFileName(path)) || !seen_.insert(realPath(path)).second) return;
    if (!folder) return found_.push_back(relative.generic_string());
    for (const fs::directory_entry& entry : entriesOf(path)) {
      const fs::path name = entry.path().filename();
      std::error_code ignored;
      if (name.native().starts_with('.')) continue;
      if (entry.is_symlink(ignored)) {
        links_.push_back(relative / name);
      } else {
        visit(relative / name);
      }
    }
  }

  static std::vector<fs::directory_entry> entriesOf(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
      entries.push_back(*next);
    }
    if (error) throw FileError("read", folder, error);
    std::ranges::sort(entries);
    return entries;
  }

  fs::path root_;
  std::deque<fs::path> links_;
  std::set<fs::path> seen_;
  std::vector<std::string> found_;
};

fs::path folderOfFile(const fs::path& file, const LoadOptions& options) {
  if (!options.unsavedText && !isPresent(file)) {
    throw FileError("read", file, std::make_error_code(std::errc::no_such_file_or_directory));
  }
  if (std::optional<fs::path> folder = findWorldFolder(file)) return std::move(*folder);
  if (options.phasesFile || file.filename() == kPhasesFileName)
    return file.has_parent_path() ? file.parent_path() : ".";
  throw FileError(
      "find the world of", file,
      fmt::format("no folder above it has a {}; create one beside it, with a line such as MAIN", kPhasesFileName),
      FileError::Kind::Missing);
}

std::string pathWithin(const fs::path& folder, const fs::path& file) {
  return fs::absolute(file)
      .lexically_normal()
      .lexically_proximate(fs::absolute(folder).lexically_normal())
      .generic_string();
}

/// Reads the files of one folder, one of which may have unsaved text.
class WorldReader {
 public:
  WorldReader(const fs::path& path, const LoadOptions& options)
      : options_(options), path_(path), folder_(isFolder(path) ? path : folderOfFile(path, options)) {
    if (!isFolder(path)) named_ = pathWithin(folder_, path);
  }

  WorldFiles run() const {
    WorldFiles world;
    const fs::path shown = (folder_ / "").lexically_normal();
    if (shown != ".") world.displayRoot = shown.generic_string();
    world.readTable = tableReader(folder_);
    if (options_.phasesFile) world.phasesPath = pathWithin(folder_, *options_.phasesFile);
    readSources(world);
    readPhases(world);
    if (const fs::path guide = folder_ / kGuideFileName; isPresent(guide)) world.guide = readSourceBytes(guide);
    if (const fs::path picture = folder_ / kPictureFileName; isPresent(picture))
      world.picture = readSourceBytes(picture);
    return world;
  }

 private:
  std::string read(const std::string& relative, const fs::path& file) const {
    return options_.unsavedText && relative == named_ ? *options_.unsavedText : readSourceBytes(file);
  }

  void readSources(WorldFiles& world) const {
    std::vector<std::string> paths = listSources(folder_);
    if (!named_.empty() && named_ != world.phasesPath) {
      if (!isSourceFileName(named_)) throw FileError("check", path_, "it is neither a world's folder nor a .pbml file");
      if (options_.unsavedText && !isPresent(path_)) paths.push_back(named_);
    }
    if (paths.empty()) {
      throw FileError("read the world", folder_, "it holds no .pbml file; `pbml init` makes a world to start from",
                      FileError::Kind::Missing);
    }
    for (const std::string& path : paths) {
      const std::string& bytes = world.sources[path] = read(path, world.displayRoot + path);
      if (bytes.size() > kMaxSourceBytes) break;
    }
  }

  void readPhases(WorldFiles& world) const {
    const fs::path file = options_.phasesFile.value_or(world.displayRoot + world.phasesPath);
    if (!options_.phasesFile && !isPresent(file) && named_ != world.phasesPath) {
      throw FileError("read", file, "the phases file is missing; create it, with one step a line, such as MAIN",
                      FileError::Kind::Missing);
    }
    world.phases = read(world.phasesPath, file);
  }

  const LoadOptions& options_;
  fs::path path_;
  fs::path folder_;
  /// The file that the user named, within the folder.
  std::string named_;
};

}  // namespace

bool isSourceFileName(const fs::path& path) {
  const std::string name = path.filename().string();
  return !name.starts_with('.') && !name.starts_with("~$") && foldCase(path.extension().string()) == ".pbml";
}

std::optional<fs::path> findWorldFolder(const fs::path& file) {
  for (fs::path folder = fs::absolute(file).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (isPresent(folder / kPhasesFileName))
      return file.is_absolute() ? folder : folder.lexically_proximate(fs::current_path());
  }
  return std::nullopt;
}

std::string readSourceBytes(const fs::path& file) {
  try {
    return readFile(file, kMaxSourceBytes);
  } catch (const FileError& error) {
    if (error.kind() != FileError::Kind::TooLarge) throw;
    return std::string(kMaxSourceBytes + 1, ' ');
  }
}

std::vector<std::string> listSources(const fs::path& folder) { return SourceLister(folder).run(); }

std::function<std::string(const std::string&)> tableReader(fs::path folder) {
  return [folder = std::move(folder)](const std::string& path) {
    const fs::path within = realPath(folder / path).lexically_relative(realPath(folder));
    if (within.empty() || *within.begin() == "..")
      throw FileError("read", path, "it is a link that leads out of the world's folder");
    return readFile((folder / path).lexically_normal(), kMaxSourceBytes);
  };
}

WorldFiles loadWorld(const fs::path& path, const LoadOptions& options) { return WorldReader(path, options).run(); }

}  // namespace pbml
