#include "compiler/syntax/phases_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "compiler/syntax/errors.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml {
namespace {

/// Reads the lines with PbML's own tokens, so that a step's name here is just what `handles` accepts.
class PhasesReader {
 public:
  explicit PhasesReader(FileId id) : id_(id) {}

  PhasesFile read(const SourceFile& source) && {
    const syntax::Lexed lexed = syntax::tokenize(source.text());
    std::span<const syntax::Token> rest(lexed.tokens.begin(), lexed.tokens.end() - 1);
    while (!rest.empty() && result_.diagnostics.size() < syntax::kMostSyntaxErrors) {
      const auto next = std::find_if(rest.begin() + 1, rest.end(), [](const auto& token) { return token.startsLine; });
      std::span<const syntax::Token> line(rest.begin(), next);
      rest = rest.subspan(line.size());
      if (line.back().text.starts_with('#')) line = line.first(line.size() - 1);
      if (!line.empty()) readLine(line);
    }
    if (const syntax::Token* comment = lexed.unclosedComment()) {
      unreadable(*comment, "this comment is never closed", "start each comment line with `#` or `//`");
    }
    for (std::vector<PhasesLine>& lines : phases_) std::ranges::move(lines, std::back_inserter(result_.lines));
    if (result_.lines.empty() && result_.diagnostics.empty()) {
      result_.incomplete = true;
      error({id_, 0, 0}, "the phases file lists no step", "write one step a line, such as `MAIN`");
    }
    return std::move(result_);
  }

 private:
  static constexpr const char* kForm = "write one step a line: `PHASE` or `PHASE.sub`, then perhaps `priority`";

  void readLine(std::span<const syntax::Token> words) {
    if (!words[0].isWord()) return unreadable(words[0], "a step's name starts with a letter", kForm);
    PhasesLine line{std::string(words[0].text), {}, false, spanOf(words[0])};
    size_t next = 1;
    if (next < words.size() && words[next].is(".")) {
      if (words.size() == 2 || !words[2].isWord()) {
        return unreadable(words[1], "the name of a sub-phase, which starts with a letter, must follow the dot", kForm);
      }
      line.sub = words[2].text;
      line.span.end = words[2].end();
      next = 3;
    }
    line.priority = next < words.size() && words[next].is("priority");
    next += line.priority ? 1 : 0;
    if (line.phase == "priority") {
      return unreadable(words[0], "`priority` marks a step, and cannot name one",
                        "write it after the step: `MAIN priority`");
    }
    if (next < words.size()) {
      unreadable(words[next],
                 words[next].is(".") ? "a sub-phase has no parts of its own" : "a line holds only one step", kForm);
    }
    add(std::move(line), next == words.size());
  }

  void add(PhasesLine line, bool report) {
    const auto [earlier, isNew] = seen_.emplace(line.name(), line.span);
    if (!isNew) {
      if (!report) return;
      error(line.span, fmt::format("`{}` is listed twice", line.name()), "remove one, or give it a name of its own")
          .notes.push_back({earlier->second, "it is first listed here"});
      return;
    }
    const size_t phase = phaseNumbers_.emplace(line.phase, phases_.size()).first->second;
    if (phase == phases_.size()) {
      phases_.emplace_back();
    } else if (phase != currentPhase_ && report) {
      error(line.span, fmt::format("the steps of `{}` do not stand together", line.phase),
            "move this line next to the others, or give it a phase of its own")
          .notes.push_back({phases_[phase].back().span, "the phase ended here"});
    }
    currentPhase_ = phase;
    phases_[phase].push_back(std::move(line));
  }

  Span spanOf(const syntax::Token& token) const { return {id_, token.begin, token.end()}; }

  void unreadable(const syntax::Token& token, std::string message, std::string advice) {
    result_.incomplete = true;
    error(spanOf(token), std::move(message), std::move(advice));
  }

  Diagnostic& error(Span span, std::string message, std::string advice) {
    result_.diagnostics.push_back({Code::BadPhasesFile, span, std::move(message), {}, Fix{std::move(advice)}});
    return result_.diagnostics.back();
  }

  FileId id_;
  PhasesFile result_;
  std::vector<std::vector<PhasesLine>> phases_;
  std::map<std::string, size_t> phaseNumbers_;
  std::map<std::string, Span> seen_;
  size_t currentPhase_ = 0;
};

}  // namespace

PhasesFile parsePhasesFile(FileId id, const SourceFile& source) { return PhasesReader(id).read(source); }

}  // namespace pbml
