#include "compiler/ide/queries/hover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "compiler/ide/queries/navigation.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::ide {
namespace {

constexpr std::string_view kDeferred = "Reads give the old value until the commit.";

std::string howAttributeIsWritten(const sema::Model& model, const sema::Symbol& attribute) {
  const std::string_view name = attribute.name;
  const auto kind = static_cast<FieldKind>(attribute.index);
  const bool builtIn = !attribute.span.valid();
  if (kind == FieldKind::Device || (builtIn && name == "id")) return "Read-only.";
  const std::string set = fmt::format("`set {} to …;`", name);
  const std::string atOnce = fmt::format("`{} = …;` takes effect at once.", name);
  const std::string effects =
      kind == FieldKind::Stat
          ? fmt::format(" Effects modify what is read; writes and `base({})` concern the stored value.", name)
          : "";
  switch (sema::kindOf(model, attribute.type)) {
    case TypeKind::Int:
    case TypeKind::Float:
      return fmt::format(
          "Written with `inc {0} by …;`, `dec {0} by …;`, `inc {0} to …;`, `dec {0} to …;` or {1}, never with `=`. "
          "{2}{3}",
          name, set, kDeferred, effects);
    case TypeKind::List:
      return fmt::format("Written with `add … to {0};`, `remove … from {0};` or {1}. {2} {3}", name, set, kDeferred,
                         atOnce);
    case TypeKind::Map:
      return fmt::format("Written with `set {0}[key] to …;`, `remove key from {0};` or {1}. {2} {3}", name, set,
                         kDeferred, atOnce);
    case TypeKind::Object:
      if (!builtIn) return fmt::format("Written with {}. {} {}", set, kDeferred, atOnce);
      [[fallthrough]];
    default: return fmt::format("Written with {}, never with `=`. {}{}", set, kDeferred, effects);
  }
}

std::string howStateIsWritten(const sema::Model& model, sema::SymbolId state) {
  const std::string_view name = model.symbols[state].name;
  const bool derived = std::ranges::any_of(model.objects, [&](const sema::ObjectInfo& object) {
    const sema::Attribute* found = object.findAttribute(name);
    return found != nullptr && found->isDerived && model.symbols.family(found->symbol) == model.symbols.family(state);
  });
  if (derived) return "It follows its condition, and cannot be set.";
  return fmt::format("Entered with `goto {0};` or `set {0} to true;`, at the commit.", name);
}

/// A method that replaces another, or a later part of a class, need not repeat the documentation.
std::string_view documentationOf(const sema::Model& model, sema::SymbolId id) {
  if (!model.symbols[id].doc.empty()) return model.symbols[id].doc;
  const sema::SymbolId family = model.symbols.family(id);
  for (sema::SymbolId other = family; other < model.symbols.size(); ++other) {
    if (!model.symbols[other].doc.empty() && model.symbols.family(other) == family) return model.symbols[other].doc;
  }
  return {};
}

}  // namespace

std::optional<Hover> hoverAt(const Cursor& cursor) {
  const std::optional<sema::Reference> reference = referenceAt(cursor);
  if (!reference) return std::nullopt;
  const sema::Model& model = cursor.analysis->model();
  const sema::Symbol& symbol = model.symbols[reference->symbol];
  Hover hover{reference->span, sema::signatureOf(model, symbol),
              std::string(documentationOf(model, reference->symbol))};
  const auto addParagraph = [&](const std::string& text) { hover.text += (hover.text.empty() ? "" : "\n\n") + text; };
  if (symbol.kind == sema::SymbolKind::Attribute) addParagraph(howAttributeIsWritten(model, symbol));
  if (symbol.kind == sema::SymbolKind::State) addParagraph(howStateIsWritten(model, reference->symbol));
  if (symbol.kind == sema::SymbolKind::Method) {
    const ast::Function* declared = model.routines[symbol.index].declaration;
    if (declared->handles) hover.signature += fmt::format(" handles {}", model.source(declared->handles->span));
  }
  return hover;
}

}  // namespace pbml::ide
