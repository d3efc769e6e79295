#include "compiler/ide/views/rule_book.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/ide/views/excerpt.hpp"
#include "compiler/ide/views/listing.hpp"
#include "compiler/ide/views/timetable.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/hooks.hpp"

namespace pbml {
namespace {

/// A designer's text may use Markdown's emphasis and code, but cannot bring HTML into the page.
std::string prose(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const size_t close =
        text.front() == '`' && !safe.ends_with('\\') ? text.find_first_of("`\n", 1) : std::string_view::npos;
    const bool isCode =
        close != std::string_view::npos && close > 1 && text[close] == '`' && !text.substr(close + 1).starts_with('`');
    const std::string_view piece = text.substr(0, isCode ? close + 1 : 1);
    if (piece == "<") {
      safe += "&lt;";
    } else {
      safe += piece == "`" ? "&#96;" : piece;
    }
    text.remove_prefix(piece.size());
  }
  return safe;
}

/// A row of a table, from cells that are Markdown already.
std::string tableRow(std::initializer_list<std::string> cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += ' ';
    for (const char letter : cell) {
      if (letter == '|') row += '\\';
      row += letter == '\n' ? ' ' : letter;
    }
    row += cell.empty() ? "|" : " |";
  }
  return row + "\n";
}

std::string codeSpan(std::string_view text) { return prose(fmt::format("`{}`", text)); }

class RuleBook {
 public:
  explicit RuleBook(const sema::Model& model) : model_(model), timetable_(timetableOf(model)) {}

  std::string write(std::string_view title) && {
    text_ = fmt::format("# {}\n", prose(title));
    paragraph(prose(docOf(model_.objects[kWorldClass].symbol)));
    writeTurn();
    section("## Orders", [&] {
      writeOrders();
      writeHooks();
    });
    section("## Things in the game", [&] {
      for (const sema::ObjectInfo& object : model_.objects) writeObject(object);
    });
    section("## Terms", [&] { writeTerms(); });
    return std::move(text_);
  }

 private:
  void paragraph(std::string_view text) {
    if (!text.empty()) text_ += fmt::format("\n{}\n", text);
  }

  /// Leaves the heading out if nothing comes under it.
  template <typename Write>
  void section(const std::string& heading, const Write& writeContent) {
    const size_t before = text_.size();
    paragraph(heading);
    const size_t withHeading = text_.size();
    writeContent();
    if (text_.size() == withHeading) text_.resize(before);
  }

  void table(std::string_view header, const std::string& rows) {
    if (rows.empty()) return;
    text_ += fmt::format("\n{}\n|", header);
    for (auto column = std::count(header.begin(), header.end(), '|'); column > 1; --column) text_ += "---|";
    text_ += "\n" + rows;
  }

  /// What replaces a member without a word of its own keeps that one's text.
  std::string_view docOf(sema::SymbolId symbol) const {
    const std::string_view own = model_.symbols[symbol].doc;
    return own.empty() ? model_.symbols[model_.symbols.family(symbol)].doc : own;
  }

  void writeTurn() {
    paragraph("## The turn");
    paragraph(
        "Everyone moves at once. A turn has these steps, and all that happens in one step takes effect together.");
    std::string rows;
    for (StepId id = 0; id < timetable_.steps.size(); ++id) {
      const Step& step = model_.program.steps[id];
      const Phase& phase = model_.program.phases[step.phase];
      std::string orders;
      std::string happenings;
      std::set<std::string_view> seen;
      for (const TimetableEntry& entry : timetable_.steps[id]) {
        const std::string_view name = entry.routine->declaration->name.text;
        const std::string_view doc = docOf(entry.routine->symbol);
        if (entry.routine->kind != sema::RoutineKind::Command) {
          if (!doc.empty() && seen.insert(doc).second) happenings += prose(doc) + " ";
        } else if (seen.insert(name).second) {
          orders += (orders.empty() ? "" : ", ") + codeSpan(name);
        }
      }
      if (step.priority) happenings += "Players then get priority in turn. ";
      if (timetable_.repeats[step.phase] && id + 1 == phase.endStep)
        happenings += codeSpan(phase.name) + " may then repeat. ";
      if (!happenings.empty()) happenings.pop_back();
      rows += tableRow({codeSpan(step.name), orders, happenings});
    }
    table("| step | orders | what happens |", rows);
  }

  void writeOrders() {
    // A behavior's command is described once, for all the classes that have it.
    std::vector<const sema::Routine*> commands;
    std::map<const sema::Routine*, std::vector<const sema::ObjectInfo*>> takers;
    const auto gather = [&](const std::vector<TimetableEntry>& entries) {
      for (const TimetableEntry& entry : entries) {
        if (entry.routine->kind != sema::RoutineKind::Command) continue;
        if (!takers.contains(entry.routine)) commands.push_back(entry.routine);
        takers[entry.routine].push_back(entry.object);
      }
    };
    for (const std::vector<TimetableEntry>& entries : timetable_.steps) gather(entries);
    gather(timetable_.priorityCommands);
    if (commands.empty()) return;
    paragraph(
        "Write one order a line. Name an object by its name or its number. What stands in `[ ]` may be left out.");
    for (const sema::Routine* command : commands) writeCommand(*command, takers[command]);
  }

  /// What the designer says of the hooks that players meet, such as a notation.
  void writeHooks() {
    for (const sema::MergedMethod& method : model_.objects[kPlayerClass].methods) {
      if (method.hook == Hook::None || info(method.hook).ruleBookHeading.empty()) continue;
      section(fmt::format("### {}", info(method.hook).ruleBookHeading),
              [&] { paragraph(prose(docOf(model_.routines[method.routine].symbol))); });
    }
  }

  void writeCommand(const sema::Routine& command, const std::vector<const sema::ObjectInfo*>& takers) {
    const ast::Function& syntax = *command.declaration;
    const bool isPlayers = takers.size() == 1 && takers.front()->type == kPlayerType;
    std::string form = isPlayers ? "" : fmt::format("{}: ", model_.objects[command.home.type].name);
    form += syntax.name.text;
    std::string rows;
    for (size_t index = 0; index < syntax.parameters.size(); ++index) {
      const ast::Parameter& parameter = syntax.parameters[index];
      const TypeId type = command.parameters[index].type;
      const std::string word =
          fmt::format("{}{}", parameter.name.text, kindOf(model_, type) == TypeKind::List ? "…" : "");
      form += parameter.defaultValue == nullptr ? " " + word : " [" + word + "]";
      rows += tableRow({codeSpan(parameter.name.text), describeArgument(parameter, type),
                        parameter.defaultValue == nullptr ? "" : valueText(*parameter.defaultValue)});
    }
    paragraph("### " + codeSpan(form));
    paragraph(prose(docOf(command.symbol)));
    std::string facts = command.step == kNone ? "Runs when you hold priority"
                                              : "Runs in " + codeSpan(model_.program.steps[command.step].name);
    if (!command.home.state.empty()) facts += ", while " + codeSpan(command.home.state);
    for (size_t index = 0; !isPlayers && index < takers.size(); ++index) {
      facts += fmt::format("{}{}", index == 0 ? ", for your " : " or ", takers[index]->name);
    }
    paragraph(facts + (syntax.isPreview ? ". It is tried as soon as you send it." : "."));
    table("| argument | write | if left out |", rows);
  }

  /// As a player would write it, where the source allows: a constant by its value, an enum's value by its bare name.
  std::string valueText(const ast::Expr& value) const {
    if (const auto* scoped = value.as<ast::Scoped>()) return codeSpan(scoped->name.text);
    if (const auto* unary = value.as<ast::Unary>();
        unary != nullptr && unary->op == ast::UnaryOp::Negate && unary->operand->is<ast::Identifier>()) {
      return "minus " + valueText(*unary->operand);
    }
    const auto* identifier = value.as<ast::Identifier>();
    const sema::SymbolId symbol = identifier == nullptr ? kNone : model_.findGlobal({}, identifier->name.text);
    if (symbol == kNone) return codeSpan(excerpt(model_, value.span));
    const Constant& constant = model_.program.constants[model_.symbols[symbol].index];
    if (constant.initializer != kNone)
      return codeSpan(excerpt(model_, model_.routines[constant.initializer].value->span));
    return codeSpan(constantText(model_.program, model_.symbols[symbol].index));
  }

  std::string describeArgument(const ast::Parameter& parameter, TypeId type) const {
    const Type& described = model_.program.types[type];
    const std::string bounds =
        parameter.low == nullptr ? ", 0 or more"
                                 : fmt::format(" from {} to {}", valueText(*parameter.low), valueText(*parameter.high));
    switch (described.kind) {
      case TypeKind::List: return "any number, each " + describeArgument(parameter, described.element);
      case TypeKind::Int: return "a whole number" + bounds;
      case TypeKind::Float: return "a number" + bounds;
      case TypeKind::Boolean: return "`yes` or `no`";
      case TypeKind::Object: return fmt::format("any {} that you see", model_.program.typeName(type));
      case TypeKind::Enum: {
        std::string values;
        for (const std::string& value : model_.program.enums[described.declaration].values)
          values += (values.empty() ? "" : ", ") + codeSpan(value);
        return "one of " + values;
      }
      default: return "text";
    }
  }

  static std::string_view audienceOf(Visibility visibility) {
    if (visibility == Visibility::Owner) return "its owner";
    return visibility == Visibility::Public ? "everyone" : "its owner, and sometimes others";
  }

  void writeObject(const sema::ObjectInfo& object) {
    if (object.symbol == kNone || object.standard) return;
    section(fmt::format("### {}", object.name), [&] {
      const bool isWorld = &object == &model_.objects[kWorldClass];
      if (!isWorld) paragraph(prose(docOf(object.symbol)));
      if (!object.isClass) return;
      std::string rows;
      for (const sema::Attribute& attribute : object.attributes) {
        // Nobody owns the world.
        const bool isSeen =
            attribute.visibility != Visibility::Hidden && !(isWorld && attribute.visibility == Visibility::Owner);
        if (!isSeen || object.fieldOf(attribute) <= kOwnerField) continue;
        const std::string type =
            attribute.kind == FieldKind::State ? "state" : codeSpan(typeName(model_, attribute.type));
        rows += tableRow(
            {codeSpan(attribute.name), type, std::string(audienceOf(attribute.visibility)), prose(attribute.doc)});
      }
      for (const sema::MergedMethod& method : object.methods) {
        const sema::Routine& routine = model_.routines[method.routine];
        if (!method.shown || !routine.home.state.empty()) continue;
        rows += tableRow({codeSpan(method.key), codeSpan(typeName(model_, routine.result)), "everyone",
                          prose(docOf(routine.symbol))});
      }
      table("| attribute | type | seen by | meaning |", rows);
    });
  }

  /// The enums, constants and events that have `///` text.
  void writeTerms() {
    std::string rows;
    for (sema::SymbolId id = 0; id < model_.symbols.size(); ++id) {
      const sema::Symbol& symbol = model_.symbols[id];
      if (symbol.doc.empty() || !model_.isOwn(symbol.span)) continue;
      std::string term = codeSpan(symbol.name);
      if (symbol.kind == sema::SymbolKind::Enumerator) {
        term += fmt::format(" ({})", typeName(model_, symbol.type));
      } else if (symbol.kind == sema::SymbolKind::Constant) {
        if (model_.program.constants[symbol.index].initializer == kNone)
          term += " = " + codeSpan(constantText(model_.program, symbol.index));
      } else if (symbol.kind != sema::SymbolKind::Enum && symbol.kind != sema::SymbolKind::Event &&
                 symbol.kind != sema::SymbolKind::Struct) {
        continue;
      }
      rows += tableRow({term, prose(symbol.doc)});
    }
    table("| term | meaning |", rows);
  }

  const sema::Model& model_;
  Timetable timetable_;
  std::string text_;
};

}  // namespace

std::string writeRuleBook(const sema::Model& model, std::string_view title) { return RuleBook(model).write(title); }

}  // namespace pbml
