#include "compiler/input/parsed_world.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "compiler/syntax/parse.hpp"
#include "core/text/decode.hpp"

namespace pbml {
namespace {

struct DecodedSource {
  std::shared_ptr<const SourceFile> source;
  /// Why it cannot be parsed.
  std::optional<Diagnostic> refusal;
};

DecodedSource decodeSource(FileId id, std::string path, std::string_view bytes) {
  if (bytes.size() > kMaxSourceBytes) {
    return {std::make_shared<SourceFile>(std::move(path), ""),
            Diagnostic{Code::Limit,
                       {id, 0, 0},
                       fmt::format("this file is larger than the limit of {} MiB", kMaxSourceBytes >> 20U),
                       {},
                       Fix{"split it into several files"}}};
  }
  DecodedText decoded = decodeText(bytes);
  DecodedSource result{std::make_shared<SourceFile>(std::move(path), std::move(decoded.text)), std::nullopt};
  if (decoded.fault) {
    const auto offset = static_cast<uint32_t>(decoded.fault->offset);
    result.refusal = {
        Code::BadEncoding, {id, offset, offset}, decoded.fault->message, {}, Fix{"save the file as UTF-8"}};
  }
  return result;
}

std::shared_ptr<const ast::File> parseDecoded(FileId id, DecodedSource decoded) {
  if (!decoded.refusal) return parseFile(id, std::move(decoded.source));
  auto file = std::make_shared<ast::File>();
  file->id = id;
  file->source = std::move(decoded.source);
  file->diagnostics.push_back(std::move(*decoded.refusal));
  file->incomplete = true;
  return file;
}

}  // namespace

std::vector<Diagnostic> ParsedWorld::diagnostics() const {
  std::vector<Diagnostic> all = phases.diagnostics;
  for (const auto& file : files) all.insert(all.end(), file->diagnostics.begin(), file->diagnostics.end());
  return all;
}

std::shared_ptr<const ast::File> parseBytes(FileId id, std::string path, std::string_view bytes) {
  return parseDecoded(id, decodeSource(id, std::move(path), bytes));
}

ParsedWorld parseWorld(const WorldFiles& world, const ParsedWorld* previous) {
  ParsedWorld parsed;
  parsed.sources.displayRoot = world.displayRoot;
  const DecodedSource phases = decodeSource(kPhasesFileId, world.phasesPath, world.phases);
  parsed.sources.files.push_back(phases.source);
  parsed.phases =
      phases.refusal ? PhasesFile{{}, {*phases.refusal}, true} : parsePhasesFile(kPhasesFileId, *phases.source);

  for (const auto& [path, bytes] : world.sources) {
    const size_t index = parsed.files.size();
    const auto id = static_cast<FileId>(index + 1);
    DecodedSource decoded = decodeSource(id, path, bytes);
    const ast::File* old =
        previous != nullptr && index < previous->files.size() ? previous->files[index].get() : nullptr;
    if (old == nullptr || old->incomplete || decoded.refusal || old->source->path() != path) {
      parsed.files.push_back(parseDecoded(id, std::move(decoded)));
    } else if (old->source->text() == decoded.source->text()) {
      parsed.files.push_back(previous->files[index]);
    } else {
      parsed.files.push_back(reparseFile(*old, std::move(decoded.source)));
    }
    parsed.sources.files.push_back(parsed.files.back()->source);
  }
  return parsed;
}

}  // namespace pbml
