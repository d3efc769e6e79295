#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/declare/lookup.hpp"

namespace pbml::sema {
namespace {

const Node* checkOrphanFields(Body& body, const std::vector<ast::FieldValue>& fields, Span span) {
  ast::ExprList values;
  for (const ast::FieldValue& field : fields) values.push_back(field.value);
  return checkOrphans(body, values, span);
}

/// Null after a failure.
const Symbol* resolveStruct(Body& body, const ast::Name& name) {
  const Symbol* symbol =
      resolveGlobal(body.model(), body.home(), name, {"struct", {SymbolKind::Struct, SymbolKind::Class}});
  if (symbol == nullptr || symbol->kind == SymbolKind::Struct) return symbol;
  body.report(Code::TypeMismatch, name.span, "`{}` is a class, whose objects are made with `new`", name.text)
      .replace(name.span, fmt::format("new {}", name.text));
  return nullptr;
}

/// A field's position in its struct, and its value.
using GivenFields = std::vector<std::pair<uint32_t, const Node*>>;

GivenFields checkGivenFields(Body& body, const Symbol& holder, const std::vector<ast::FieldValue>& fields) {
  GivenFields given;
  std::unordered_set<uint32_t> positions;
  for (const ast::FieldValue& written : fields) {
    const Symbol* field = resolveMember(body.model(), holder, written.name);
    const Node* value = checkAs(body, *written.value, field == nullptr ? kErrorType : field->type);
    if (field == nullptr) continue;
    if (positions.insert(field->index).second) {
      given.emplace_back(field->index, value);
    } else {
      body.report(Code::DuplicateName, written.name.span, "`{}` is given twice", written.name.text)
          .advise("remove one");
    }
  }
  return given;
}

const Node* makeFieldByField(Body& body, const Symbol& holder, const GivenFields& given, Span span) {
  const std::vector<StructField>& fields = body.model().program.structs[holder.index].fields;
  // Values are evaluated as written, but stacked as declared.
  const bool inOrder = std::is_sorted(given.begin(), given.end());
  NodeList steps;
  NodeList values(fields.size());
  for (const auto& [position, value] : given) values[position] = inOrder ? value : body.evaluateOnce(value, steps);
  for (size_t position = 0; position < fields.size(); ++position) {
    if (values[position] == nullptr)
      values[position] = body.constant(body.model().intern.defaultOf(fields[position]), span);
  }
  return body.after(std::move(steps), body.operation(Opcode::MakeStruct, holder.type, span, std::move(values),
                                                     {holder.type, static_cast<uint32_t>(fields.size())}));
}

const Node* makeFromDefaults(Body& body, const Symbol& holder, const GivenFields& given, Span span) {
  const uint32_t local = body.temporary(holder.type);
  NodeList steps = {body.store(local, body.zero(holder.type, span), span)};
  for (const auto& [position, value] : given) {
    steps.push_back(
        body.operation(Opcode::StorePart, kVoidType, span, {value}, {body.model().intern.place({local, {position}})}));
  }
  return body.after(std::move(steps), body.load(local, span));
}

}  // namespace

const Node* check(Body& body, const ast::StructLiteral& literal, Site site) {
  const Symbol* symbol = resolveStruct(body, literal.type);
  if (symbol == nullptr) return checkOrphanFields(body, literal.fields, site.span);
  const GivenFields given = checkGivenFields(body, *symbol, literal.fields);
  // Spelling out more defaults than this would let the code grow faster than its source.
  constexpr size_t kMostDefaults = 32;
  const size_t defaults = body.model().program.structs[symbol->index].fields.size() - given.size();
  return defaults <= kMostDefaults ? makeFieldByField(body, *symbol, given, site.span)
                                   : makeFromDefaults(body, *symbol, given, site.span);
}

const Node* check(Body& body, const ast::New& construction, Site site) {
  Model& model = body.model();
  Construction made{resolveNewClass(model, body.home(), construction.type), {}};
  if (made.type == kNone) return checkOrphanFields(body, construction.fields, site.span);
  const ObjectInfo& object = model.objects[made.type];

  NodeList values;
  std::unordered_map<std::string_view, Span> given;
  for (const ast::FieldValue& field : construction.fields) {
    const Attribute* attribute = resolveInitialValue(model, object, field.name, given);
    const Node* value = checkAs(body, *field.value, attribute == nullptr ? kErrorType : attribute->type);
    if (attribute == nullptr) continue;
    made.fields.push_back(object.fieldOf(*attribute));
    values.push_back(value);
  }
  return body.operation(Opcode::New, object.type, site.span, std::move(values),
                        {model.intern.construction(made), object.type});
}

}  // namespace pbml::sema
