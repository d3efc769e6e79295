#include <algorithm>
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

}  // namespace

const Node* check(Body& body, const ast::StructLiteral& literal, Site site) {
  const Symbol* symbol = resolveStruct(body, literal.type);
  if (symbol == nullptr) return checkOrphanFields(body, literal.fields, site.span);
  const std::vector<StructField>& fields = body.model().program.structs[symbol->index].fields;

  NodeList values(fields.size());
  std::vector<uint32_t> writtenOrder;
  for (const ast::FieldValue& given : literal.fields) {
    const Symbol* field = resolveMember(body.model(), *symbol, given.name);
    const Node* value = checkAs(body, *given.value, field == nullptr ? kErrorType : field->type);
    if (field == nullptr) continue;
    if (values[field->index] != nullptr) {
      body.report(Code::DuplicateName, given.name.span, "`{}` is given twice", given.name.text).advise("remove one");
    }
    values[field->index] = value;
    writtenOrder.push_back(field->index);
  }

  // Values are evaluated as written, but stacked as declared.
  NodeList steps;
  if (!std::is_sorted(writtenOrder.begin(), writtenOrder.end())) {
    for (const uint32_t position : writtenOrder) values[position] = body.evaluateOnce(values[position], steps);
  }
  for (size_t position = 0; position < fields.size(); ++position) {
    const StructField& field = fields[position];
    if (values[position] != nullptr) continue;
    values[position] =
        field.initial == kNone ? body.zero(field.type, site.span) : body.constant(field.initial, site.span);
  }
  return body.after(std::move(steps), body.operation(Opcode::MakeStruct, symbol->type, site.span, std::move(values),
                                                     {symbol->type, static_cast<uint32_t>(fields.size())}));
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
