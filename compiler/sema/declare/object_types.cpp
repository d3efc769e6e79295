#include <string>

#include "compiler/sema/declare/declare.hpp"

namespace pbml::sema {
namespace {

void addObjectType(Model& model, const Symbol& symbol, bool standard) {
  const auto id = static_cast<ObjectTypeId>(model.objects.size());
  const SymbolId declared = model.declare(scopeOf({.standard = standard}), symbol);
  model.symbols[declared].index = id;
  model.objects.push_back(
      {.name = symbol.name, .symbol = declared, .isClass = symbol.kind == SymbolKind::Class, .standard = standard});
}

void addPart(Model& model, const Home& home, const ast::Decl& decl, const ast::Class& part) {
  const SymbolKind kind = part.isBehavior ? SymbolKind::Behavior : SymbolKind::Class;
  const SymbolId known = model.scopes[scopeOf(home)].find(part.name.text);
  if (known == kNone || model.symbols[known].kind != kind) {
    addObjectType(model, {.kind = kind, .name = part.name.text, .span = part.name.span, .doc = decl.doc},
                  home.standard);
    model.objects.back().parts.push_back(&decl);
    return;
  }
  Symbol& symbol = model.symbols[known];
  if (!symbol.span.valid()) symbol.span = part.name.span;
  if (symbol.doc.empty()) symbol.doc = decl.doc;
  model.symbols.mention(known, part.name.span, true);
  model.objects[symbol.index].parts.push_back(&decl);
}

void addParts(Model& model, bool behaviors) {
  for (size_t file = 0; file < model.files.size(); ++file) {
    for (const ast::Decl* decl : model.files[file]->declarations) {
      const auto* part = decl->as<ast::Class>();
      if (part != nullptr && part->isBehavior == behaviors) addPart(model, homeOfFile(model, file), *decl, *part);
    }
  }
}

/// In the order that `core/program/types.hpp` fixes.
void addFirstTypes(Model& model) {
  for (const TypeKind kind : {TypeKind::Void, TypeKind::Int, TypeKind::Float, TypeKind::Boolean, TypeKind::String}) {
    model.intern.type({kind});
  }
  model.intern.type({TypeKind::Object, model.anyObject()});
  model.intern.type({TypeKind::Object, kPlayerClass});
}

}  // namespace

void declareObjectTypes(Model& model) {
  for (const std::string_view name : {"World", "Player"}) {
    addObjectType(model, {.kind = SymbolKind::Class, .name = name}, false);
    model.scopes[kStandardScope].symbols.emplace(name, model.objects.back().symbol);
  }
  addParts(model, false);
  addParts(model, true);
  model.objects.push_back({.name = "object"});

  addFirstTypes(model);
  for (ObjectTypeId id = 0; id < model.objects.size(); ++id) {
    ObjectInfo& object = model.objects[id];
    object.type = model.intern.type({TypeKind::Object, id});
    if (object.symbol != kNone) model.symbols[object.symbol].type = object.type;
    model.program.objectTypes.push_back({std::string(object.name), {}});
  }
}

}  // namespace pbml::sema
