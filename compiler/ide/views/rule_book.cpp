#include "compiler/ide/views/rule_book.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include "compiler/ide/views/excerpt.hpp"
#include "compiler/ide/views/listing.hpp"
#include "compiler/ide/views/markdown.hpp"
#include "compiler/ide/views/players_terms.hpp"
#include "compiler/ide/views/timetable.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/hooks.hpp"
#include "core/text/decode.hpp"

namespace pbml {
namespace {

class RuleBook {
 public:
  RuleBook(const sema::Model& model, const WorldFiles& files)
      : model_(model), files_(files), timetable_(timetableOf(model)) {}

  std::string write(std::string_view title) && {
    const std::string guide = page(decodeText(files_.guide, Fallback::Windows1252).text);
    text_ = guide.starts_with("# ") ? guide : fmt::format("# {}\n{}{}", prose(title), guide.empty() ? "" : "\n", guide);
    paragraph(prose(docOf(model_.objects[kWorldClass].symbol)));
    section("## Options", [&] { writeOptions(); });
    writeTurn();
    section("## Orders", [&] {
      writeOrders();
      writeHooks();
      writeCommonOrders();
    });
    section("## Questions", [&] { writeQuestions(); });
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

  void writeOptions() {
    std::string rows;
    for (const Option& option : model_.program.options) {
      const auto set = files_.options.find(option.name);
      const ast::Expr& usual = *model_.routines[model_.program.constants[option.constant].initializer].value;
      rows += tableRow({codeSpan(option.name), set == files_.options.end() ? valueText(usual) : codeSpan(set->second),
                        prose(model_.symbols[model_.findGlobal({}, option.name)].doc)});
    }
    table(files_.options.empty() ? "| option | unless the host sets it | meaning |"
                                 : "| option | in this game | meaning |",
          rows);
  }

  /// The words that every game has, where they are of use in this one.
  void writeCommonOrders() {
    const auto isCommand = [](const TimetableEntry& entry) {
      return entry.routine->kind == sema::RoutineKind::Command;
    };
    std::string rows;
    if (std::ranges::any_of(timetable_.steps,
                            [&](const auto& entries) { return std::ranges::any_of(entries, isCommand); })) {
      rows += tableRow({"`repeat` and an order", "Gives the order now and in every later turn."});
      rows += tableRow({"`cancel` and an object or a command, or `cancel all`", "Ends such standing orders."});
    }
    if (std::ranges::any_of(model_.program.steps, &Step::priority)) {
      rows += tableRow({"`pass`", "Gives up priority. When all have passed in a row, the turn goes on."});
      rows += tableRow({"`pass until` and a phase", "Passes at every chance before it, in this turn."});
      rows += tableRow({"`stops` and some phases, `stops all` or `stops none`",
                        "Says where the game waits for you. It also waits when another player has acted."});
    }
    section("### In every game", [&] { table("| write | meaning |", rows); });
  }

  void writeQuestions() {
    if (timetable_.questions.empty()) return;
    paragraph(
        "The turn may stop to ask you one of these. Answer it with one line, or send `no answer` to leave it to "
        "chance.");
    std::set<const sema::Routine*> written;
    for (const TimetableEntry& entry : timetable_.questions) {
      if (written.insert(entry.routine).second) writeCommand(*entry.routine, {});
    }
  }

  void writeTurn() {
    paragraph("## The turn");
    const bool takesTurns =
        !timetable_.priorityCommands.empty() || model_.objects[kPlayerClass].findMethod("mustOrder") != nullptr;
    paragraph(fmt::format("{}A turn has these steps, and all that happens in one step takes effect together.",
                          takesTurns ? "" : "Everyone moves at once. "));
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
    const bool isQuestion = command.command.isQuestion();
    const bool isPlayers = isQuestion || (takers.size() == 1 && takers.front()->type == kPlayerType);
    std::string form = isPlayers ? "" : fmt::format("{}: ", model_.objects[command.home.type].name);
    form += syntax.name.text;
    std::string rows;
    for (size_t index = command.command.filled; index < command.parameters.size(); ++index) {
      const ast::Parameter& parameter = syntax.parameters[isQuestion ? index - 1 : index];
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
    if (!isQuestion) paragraph(facts + (syntax.isPreview ? ". It is tried as soon as you send it." : "."));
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
    if (parameter.domain != nullptr && described.kind != TypeKind::List)
      return fmt::format("any {} that the rules allow at the time", typeInWords(model_, type));
    switch (described.kind) {
      case TypeKind::List:
        return (parameter.leastCount == nullptr ? "any number, each " : "as many as the rules ask for, each ") +
               describeArgument(parameter, described.element);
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
        if (!isSeen || attribute.unlisted || object.fieldOf(attribute) <= kOwnerField) continue;
        const std::string type = attribute.kind == FieldKind::State ? "state" : typeInWords(model_, attribute.type);
        rows += tableRow(
            {codeSpan(attribute.name), type, std::string(audienceOf(attribute.visibility)), prose(attribute.doc)});
      }
      for (const sema::MergedMethod& method : object.methods) {
        const sema::Routine& routine = model_.routines[method.routine];
        if (!method.shown || !routine.home.state.empty()) continue;
        rows += tableRow(
            {codeSpan(method.key), typeInWords(model_, routine.result),
             std::string(audienceOf(model_.routines[method.marked].visibleWhen == kNone ? Visibility::Public
                                                                                        : Visibility::PublicWhen)),
             prose(docOf(routine.symbol))});
      }
      table("| attribute | type | seen by | meaning |", rows);
    });
  }

  /// The enums and the constants of the rules that have `///` text.
  void writeTerms() {
    const std::set<ConstantId> constants = constantsOfTheRules(model_);
    std::string rows;
    for (sema::SymbolId id = 0; id < model_.symbols.size(); ++id) {
      const sema::Symbol& symbol = model_.symbols[id];
      if (symbol.doc.empty() || !model_.isOwn(symbol.span)) continue;
      std::string term = codeSpan(symbol.name);
      if (symbol.kind == sema::SymbolKind::Enumerator) {
        term += fmt::format(" ({})", typeName(model_, symbol.type));
      } else if (symbol.kind == sema::SymbolKind::Constant) {
        // Only a literal has a value to tell.
        if (model_.program.constants[symbol.index].initializer != kNone || !constants.contains(symbol.index)) continue;
        term += " = " + codeSpan(constantText(model_.program, symbol.index));
      } else if (symbol.kind != sema::SymbolKind::Enum) {
        continue;
      }
      rows += tableRow({term, prose(symbol.doc)});
    }
    table("| term | meaning |", rows);
  }

  const sema::Model& model_;
  const WorldFiles& files_;
  Timetable timetable_;
  std::string text_;
};

}  // namespace

std::string writeRuleBook(const sema::Model& model, const WorldFiles& files, std::string_view title) {
  return RuleBook(model, files).write(title);
}

}  // namespace pbml
