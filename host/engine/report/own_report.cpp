#include "host/engine/report/own_report.hpp"

#include <fmt/format.h>

#include <span>
#include "core/library/hooks.hpp"
#include "host/engine/knowledge/view_world.hpp"
#include "host/engine/session/session.hpp"

namespace pbml::host {

namespace {

std::vector<std::string> textsOf(vm::ValueView list) {
  std::vector<std::string> texts;
  for (const vm::ValueView text : list.asList()) texts.emplace_back(text.asString());
  return texts;
}

class SectionReader {
 public:
  SectionReader(const vm::World& world, const Sight& sight) : world_(world), sight_(sight) {}

  std::vector<Section> readAll(vm::ValueView list, int depth = 0) {
    constexpr int kDeepest = 20;
    if (depth == kDeepest && !list.asList().empty())
      throw vm::Fault(Code::Limit, fmt::format("sections nest more than {} deep", kDeepest));
    std::vector<Section> sections;
    for (const vm::ValueView section : list.asList()) sections.push_back(read(section.asStruct(), depth));
    return sections;
  }

 private:
  enum Part : uint8_t { kHeading, kLines, kTable, kObjects, kLayout, kSections };

  Section read(vm::StructView parts, int depth) {
    Section section{std::string(parts[kHeading].value.asString()), textsOf(parts[kLines].value)};
    count(1, std::span(&section.heading, 1));
    count(0, section.lines);
    for (const vm::ValueView row : parts[kTable].value.asList()) count(1, section.table.emplace_back(textsOf(row)));
    for (const vm::ValueView object : parts[kObjects].value.asList()) {
      const ShownObject* shown = object.asObject() == vm::kNull ? nullptr : sight_.find(world_.idOf(object.asObject()));
      if (shown == nullptr) continue;
      count(1 + shown->attributes.size(), {});
      section.objects.push_back(shown);
    }
    section.layout = static_cast<Layout>(parts[kLayout].value.asEnum().ordinal);
    section.sections = readAll(parts[kSections].value, depth + 1);
    return section;
  }

  /// Values share their parts, so a small one may stand for a report that would never end.
  void count(size_t pieces, std::span<const std::string> texts) {
    constexpr size_t kBytesOfAPiece = 16;
    constexpr size_t kMostBytes = size_t{64} << 20U;
    bytes_ += (pieces + texts.size()) * kBytesOfAPiece;
    for (const std::string& text : texts) bytes_ += text.size();
    if (bytes_ > kMostBytes)
      throw vm::Fault(Code::Limit, "the sections of a report are larger than the limit of 64 MiB");
  }

  const vm::World& world_;
  const Sight& sight_;
  size_t bytes_ = 0;
};

}  // namespace

void runReportViews(Session& session, SeatId seat, Report& report) {
  const Vocabulary& vocabulary = session.rules().vocabulary();
  std::optional<ViewWorld> view;
  const auto run = [&](Hook hook, const auto& take) {
    const Method* method = vocabulary.hook(hook);
    if (method == nullptr) return;
    const Function& function = vocabulary.program().functions[method->function];
    try {
      if (!view) view.emplace(session.rules(), session.game(), session.player(seat), report);
      const vm::Value result = view->call(method->name);
      take(vm::ValueView(view->program(), function.result, result.slot()));
    } catch (vm::Fault& fault) {
      if (!fault.diagnostic().span.valid()) fault.diagnostic().span = function.span;
      fault.diagnostic().notes.push_back(
          {{}, fmt::format("{} gets the standard report in place of this view; the turn stands", report.player)});
      session.game().warn(fault.diagnostic());
      report.viewFailed = true;
    }
  };
  run(Hook::Report,
      [&](vm::ValueView sections) { report.sections = SectionReader(view->world(), report).readAll(sections); });
  if (!report.playing || report.over) return;
  run(Hook::OrderTemplate, [&](vm::ValueView text) { report.orderTemplate = text.asString(); });
  run(Hook::Prompt, [&](vm::ValueView text) { report.prompt = text.asString().substr(0, text.asString().find('\n')); });
}

}  // namespace pbml::host
