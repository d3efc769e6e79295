#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/ide/workspace/analysis.hpp"

namespace pbml::ide {

/// The documents that an editor has open, laid over the files on disk, and the worlds that they belong to.
/// A document's name is its absolute path, or any other text if it is no file.
///
/// Each question reads the world's files again, which costs little beside checking them, so nothing depends on being
/// told that they changed.
class Workspace {
 public:
  void setText(const std::string& document, std::string text) { texts_[document] = std::move(text); }
  void close(const std::string& document) { texts_.erase(document); }
  /// Null unless it is open.
  const std::string* text(const std::string& document) const;
  /// Makes each world be checked again even if its sources are the same, since a table may have changed.
  void invalidate();

  /// The world that a document belongs to, as it is now.
  std::shared_ptr<const Analysis> analysisOf(const std::string& document);
  /// The worlds of all open documents. Forgets any other.
  std::vector<std::shared_ptr<const Analysis>> openWorlds();

 private:
  struct World {
    std::shared_ptr<const Analysis> analysis;
    bool stale = false;
  };

  std::shared_ptr<const Analysis> refresh(const std::string& key);
  WorldFiles readWorld(const std::string& root) const;
  std::string contentOf(const std::string& document) const;

  std::map<std::string, std::string> texts_;
  /// By their folder with its final `/`, or by the name of their only document.
  std::map<std::string, World> worlds_;
};

}  // namespace pbml::ide
