#include "compiler/sema/tables/cell_reader.hpp"

#include <bit>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include "compiler/sema/model/type_rules.hpp"
#include "core/text/names.hpp"
#include "core/text/nearest_name.hpp"

namespace pbml::sema {

bool CellReader::canRead(TypeId type) const {
  const auto isItem = [&](TypeId item) { return isOrdered(model_, item) || item == kBooleanType; };
  const Type described = typeInfo(model_, type);
  if (described.kind == TypeKind::Map) return isItem(described.key) && isItem(described.element);
  return isItem(described.kind == TypeKind::List ? described.element : type);
}

const Node* CellReader::read(const SheetRow& row, size_t column, TypeId type) {
  if (kindOf(model_, type) == TypeKind::List) return readList(row, column, type);
  if (kindOf(model_, type) == TypeKind::Map) return readMap(row, column, type);
  const ConstantId value = readItem(row, column, row.textAt(column), type);
  return value == kNone ? body_.error(table_.path().span) : body_.constant(value, table_.path().span);
}

const Node* CellReader::readList(const SheetRow& row, size_t column, TypeId type) {
  const Span span = table_.path().span;
  const TypeId element = typeInfo(model_, type).element;
  std::vector<CellItem> items = splitCell(row.textAt(column));
  // A lone `Code of Laws` needs no quotes, since it can mean nothing else.
  if (kindOf(model_, element) == TypeKind::Enum && findEnumValue(items.front().text, element) == kNone &&
      findEnumValue(row.textAt(column), element) != kNone) {
    items = {{row.textAt(column), true}};
  }
  NodeList values;
  for (const CellItem& item : items) {
    const ConstantId value = readPart(row, column, item, element);
    if (value == kNone) return body_.error(span);
    values.push_back(body_.constant(value, span));
  }
  return body_.operation(Opcode::MakeList, type, span, std::move(values), {type, static_cast<uint32_t>(items.size())});
}

const Node* CellReader::readMap(const SheetRow& row, size_t column, TypeId type) {
  const Span span = table_.path().span;
  const Type map = typeInfo(model_, type);
  const std::optional<std::vector<CellItem>> items = splitMapCell(row.textAt(column));
  if (!items) {
    table_.fault(row, column, fmt::format("{} is no `{}`", quoteCell(row.textAt(column)), typeName(model_, type)))
        .advise("write each key with a colon and its value, as in `iron:1 \"pine wood\":2`");
    return body_.error(span);
  }
  NodeList values;
  std::unordered_set<ConstantId> keys;
  for (const CellItem& item : *items) {
    const bool isKey = values.size() % 2 == 0;
    const ConstantId value = readPart(row, column, item, isKey ? map.key : map.element);
    if (value == kNone) return body_.error(span);
    if (isKey && !keys.insert(value).second) {
      table_.fault(row, column, fmt::format("the key {} is given twice", quoteCell(item.text))).advise("remove one");
      return body_.error(span);
    }
    values.push_back(body_.constant(value, span));
  }
  return body_.operation(Opcode::MakeMap, type, span, std::move(values), {type, static_cast<uint32_t>(keys.size())});
}

ConstantId CellReader::readPart(const SheetRow& row, size_t column, const CellItem& item, TypeId type) {
  const auto doubt = [&](std::string_view mark, std::string_view advice) {
    if (item.isQuoted || !doubtedColumns_.insert(column).second) return;
    doubts_.push_back({&row, column,
                       fmt::format("the {} in {} is read as part of one item", mark, quoteCell(item.text)),
                       std::string(advice)});
  };
  const size_t comma = item.text.find_first_of(",;");
  const bool mayBeDecimal = type == kFloatType && table_.sheet().separator != ',';
  if (type == kStringType ? comma != std::string_view::npos : comma < item.text.size() - 1 && !mayBeDecimal)
    doubt("comma or semicolon", "part the items by spaces alone, or put quotes round this one");
  if (type == kStringType && (item.text.starts_with('"') || item.text.starts_with("“")))
    doubt("quote", "end a quoted item with a quote, and then a space");
  return readItem(row, column, item.text, type);
}

ConstantId CellReader::readItem(const SheetRow& row, size_t column, std::string_view text, TypeId type) {
  if (type == kErrorType) return kNone;
  const ConstantId value = parse(text, type);
  if (value == kNone) reportItem(row, column, text, type);
  if (type == kFloatType) marks_.note(row, column, text);
  return value;
}

ConstantId CellReader::parse(std::string_view text, TypeId type) {
  if (type == kStringType) return model_.intern.text(text);
  std::optional<int64_t> bits;
  if (type == kIntType) {
    bits = parseIntCell(text);
  } else if (type == kBooleanType) {
    bits = parseBooleanCell(text);
  } else if (type == kFloatType) {
    if (const auto value = parseFloatCell(text, table_.sheet().separator)) bits = std::bit_cast<int64_t>(*value);
  } else if (const uint32_t ordinal = findEnumValue(text, type); ordinal != kNone) {
    bits = ordinal;
  }
  return bits ? model_.intern.scalar(type, *bits) : kNone;
}

uint32_t CellReader::findEnumValue(std::string_view text, TypeId type) {
  const std::vector<std::string>& values = model_.program.enums[typeInfo(model_, type).declaration].values;
  const auto [entry, isNew] = enums_.try_emplace(type);
  for (uint32_t ordinal = 0; isNew && ordinal < values.size(); ++ordinal) entry->second.add(values[ordinal], ordinal);
  const uint32_t ordinal = entry->second.find(text);
  return ordinal != kNone ? ordinal : entry->second.find(nameFromWords(text));
}

void CellReader::reportItem(const SheetRow& row, size_t column, std::string_view text, TypeId type) {
  Remarks remarks = table_.fault(row, column, fmt::format("{} is no `{}`", quoteCell(text), typeName(model_, type)));
  if (isNumber(type)) {
    remarks.advise("write a plain {}number, without units or thousands separators", type == kIntType ? "whole " : "");
  } else if (type == kBooleanType) {
    remarks.advise("write `true` or `false`, or `yes` or `no`");
  } else if (const auto nearest = nearestName(text, model_.program.enums[typeInfo(model_, type).declaration].values)) {
    remarks.advise("did you mean `{}`?", *nearest);
  } else {
    remarks.advise("write the name of one of the enum's values{}",
                   text == row.textAt(column) ? "" : ", in quotes if it has spaces");
  }
}

void CellReader::warnOfDoubts() {
  for (const std::vector<Doubt>& doubts : {marks_.doubts(), doubts_}) {
    for (const Doubt& doubt : doubts) table_.doubt(*doubt.row, doubt.column, doubt.problem).advise("{}", doubt.advice);
  }
}

}  // namespace pbml::sema
