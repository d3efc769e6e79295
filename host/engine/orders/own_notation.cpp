#include "host/engine/orders/own_notation.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "core/library/hooks.hpp"
#include "core/text/typed_text.hpp"
#include "vm/value/string.hpp"
#include "vm/world/compound_values.hpp"

namespace pbml::host {

std::vector<SheetLine> rewriteOrders(ViewWorld& view, std::span<const SheetLine> typed) {
  enum Part : uint8_t { kLine, kText, kRefusal };
  const Program& program = view.program();
  const Method& hook = *program.classes[kPlayerClass].findHook(Hook::RewriteOrders);
  const Function& function = program.functions[hook.function];
  std::vector<vm::Value> texts;
  for (const SheetLine& line : typed) texts.push_back(vm::Value::cell(vm::makeString(plainLine(line.text))));
  const vm::Value result = view.call(hook.name, std::array{vm::listOf(program, function.locals[1], texts)});

  std::vector<SheetLine> lines;
  size_t bytes = 0;
  for (const vm::ValueView item : vm::ValueView(program, function.result, result.slot()).asList()) {
    const vm::StructView parts = item.asStruct();
    const int64_t index = parts[kLine].value.asInt();
    if (index < 0 || index >= std::ssize(typed)) {
      throw vm::Fault(
          Code::IndexRange,
          fmt::format("`{}` gives an order for `lines[{}]`, but was given {} lines", hook.name, index, typed.size()),
          function.span);
    }
    const SheetLine& source = typed[static_cast<size_t>(index)];
    SheetLine line{source.number, cleanLine(source.text), std::string(parts[kRefusal].value.asString()),
                   cleanLine(parts[kText].value.asString())};
    // The game's notation may give a meaning to what would otherwise be a comment.
    if (line.text.empty()) line.text = trimSpaces(source.text);
    if (line.fault.empty() && (line.meaning.empty() || hasKey(line.meaning, "end"))) continue;
    constexpr size_t kMostBytes = 16 * kMaxOrderBytes;
    bytes += line.text.size() + line.meaning.size() + line.fault.size();
    if (bytes > kMostBytes)
      throw vm::Fault(Code::Limit, fmt::format("`{}` gives more than 16 MiB of orders", hook.name), function.span);
    if (line.meaning == line.text) line.meaning.clear();
    lines.push_back(std::move(line));
    if (lines.size() > kMaxOrders) break;
  }
  std::ranges::stable_sort(lines, {}, &SheetLine::number);
  return lines;
}

}  // namespace pbml::host
