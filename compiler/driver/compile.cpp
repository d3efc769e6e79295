#include "compiler/driver/compile.hpp"

#include <algorithm>

#include "compiler/input/picture.hpp"
#include "compiler/lower/lower.hpp"
#include "compiler/sema/check_world.hpp"
#include "core/text/decode.hpp"

namespace pbml {
namespace {

void reportBadPicture(std::string_view bytes, Compilation& result) {
  const PictureCheck check = checkPicture(bytes);
  if (check.fault.empty()) return;
  const auto file = std::make_shared<const SourceFile>(
      std::string(kPictureFileName), decodeText(bytes.substr(0, kMaxPictureBytes), Fallback::Windows1252).text);
  const uint32_t start = file->lineStart(std::min(check.line, file->lineCount()));
  result.diagnostics.push_back({Code::BadPicture,
                                {static_cast<FileId>(result.sources.files.size()), start, start},
                                "the picture cannot be used: " + check.fault});
  result.sources.files.push_back(file);
}

}  // namespace

bool Compilation::hasErrors() const {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& diagnostic) { return severity(diagnostic.code) == Severity::Error; });
}

Compilation compile(WorldFiles& files, const CompileOptions& options) {
  return compile(files, parseWorld(files), options);
}

Compilation compile(WorldFiles& files, const ParsedWorld& parsed, const CompileOptions& options) {
  Compilation result;
  result.model = sema::checkWorld(files, parsed, options.index, options.debugging);
  result.sources = result.model->program.sources;
  result.diagnostics = parsed.diagnostics();
  const std::vector<Diagnostic>& found = result.model->report.diagnostics();
  result.diagnostics.insert(result.diagnostics.end(), found.begin(), found.end());
  if (!files.picture.empty()) reportBadPicture(files.picture, result);
  std::stable_sort(result.diagnostics.begin(), result.diagnostics.end(),
                   [](const Diagnostic& one, const Diagnostic& other) { return one.span < other.span; });
  if (!options.checkOnly && !result.hasErrors()) {
    result.program = std::make_shared<const Program>(lower::lowerWorld(*result.model));
  }
  return result;
}

}  // namespace pbml
