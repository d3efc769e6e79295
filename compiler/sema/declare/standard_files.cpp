#include <algorithm>
#include <string>
#include <unordered_set>

#include "compiler/sema/declare/declare.hpp"
#include "compiler/syntax/parse.hpp"
#include "embedded/standard_libraries.hpp"

namespace pbml::sema {
namespace {

using NameSet = std::unordered_set<std::string_view>;

void collectQualifiers(const ast::File& file, NameSet& qualifiers) {
  for (const ast::Expr& expression : file.expressions) {
    if (const auto* scoped = expression.as<ast::Scoped>()) qualifiers.insert(scoped->scope.text);
    // `Dice.roll()` is a mistake, which gets better advice if `Dice` is known.
    const auto* access = expression.as<ast::Access>();
    const auto* object = access == nullptr ? nullptr : access->object->as<ast::Identifier>();
    if (object != nullptr) qualifiers.insert(object->name.text);
  }
}

void forgetOwnLibraries(const ast::File& file, NameSet& qualifiers) {
  for (const ast::Decl* decl : file.declarations) {
    if (const auto* library = decl->as<ast::Library>()) qualifiers.erase(library->name.text);
  }
}

/// `Dice.pbml` holds `Dice`.
std::string_view libraryOf(const EmbeddedFile& file) {
  return file.path.ends_with(".pbml") ? file.path.substr(0, file.path.rfind('.')) : std::string_view();
}

const ast::File& addStandardFile(Model& model, const EmbeddedFile& embedded) {
  auto& sources = model.program.sources.files;
  const auto id = static_cast<FileId>(sources.size());
  sources.push_back(
      std::make_shared<SourceFile>(fmt::format("<library>/{}", embedded.path), std::string(embedded.content)));
  const ast::File& file = *model.files.emplace_back(parseFile(id, sources.back()));
  for (const Diagnostic& diagnostic : file.diagnostics) model.report.add(diagnostic);
  return file;
}

}  // namespace

void loadStandardFiles(Model& model) {
  model.firstStandardFile = model.files.size();
  NameSet wanted;
  for (const auto& file : model.files) collectQualifiers(*file, wanted);
  for (const auto& file : model.files) forgetOwnLibraries(*file, wanted);

  const std::span<const EmbeddedFile> all = embedded::standardLibraries();
  std::vector<EmbeddedFile> unloaded(all.begin(), all.end());
  const auto isWanted = [&](const EmbeddedFile& file) { return wanted.contains(libraryOf(file)); };
  // One library may name another.
  for (auto next = unloaded.begin();
       (next = std::find_if(unloaded.begin(), unloaded.end(), isWanted)) != unloaded.end();) {
    collectQualifiers(addStandardFile(model, *next), wanted);
    unloaded.erase(next);
  }
}

}  // namespace pbml::sema
