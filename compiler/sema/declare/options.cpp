#include <algorithm>
#include <unordered_map>

#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {

namespace {

void declareSetting(Model& model, Test& test, const ast::FieldValue& setting) {
  const std::vector<Option>& options = model.program.options;
  const ast::Name& name = setting.name;
  const auto option = std::ranges::find(options, name.text, &Option::name);
  const auto valueOf = [&](TypeId type) {
    return model.addInitializer(std::string(name.text), name.span, {}, type, setting.value);
  };
  if (option != options.end()) {
    model.symbols.use(model.findGlobal({}, name.text), name.span);
    test.options.emplace_back(static_cast<uint32_t>(option - options.begin()),
                              valueOf(model.program.constants[option->constant].type));
  } else if (name.text == "players") {
    test.players = valueOf(kIntType);
  } else if (!model.mayBeGlobal({}, name.text)) {
    const auto settings = [&] {
      std::vector<std::string_view> names = {"players"};
      for (const Option& each : options) names.emplace_back(each.name);
      return names;
    };
    model.report(Code::UnknownName, name.span, "`{}` is neither `players` nor an option", name.text)
        .suggest(name, settings)
        .advise("declare it with `option` in place of `const`");
  }
}

}  // namespace

void declareOption(Model& model, const Home& home, const ast::Const& syntax, const std::string& name,
                   ConstantId constant) {
  const TypeId type = model.program.constants[constant].type;
  const TypeKind kind = kindOf(model, type);
  model.routines[model.program.constants[constant].initializer].isOption = true;
  if (type == kErrorType) return;
  if (home.library != kNone) {
    model.report(Code::Misplaced, syntax.name.span, "an option stands outside any library")
        .advise("move it to the top level");
    return;
  }
  if (kind == TypeKind::Object || kind > TypeKind::String) {
    model.report(Code::TypeMismatch, syntax.type->span, "a host cannot write a `{}`", typeName(model, type))
        .advise(
            "an option is an int, a float, a boolean, a string or an enum; let a `const` work the rest out from it");
    return;
  }
  Option option{name, constant};
  if (syntax.low != nullptr && !isNumber(type)) {
    model.report(Code::TypeMismatch, syntax.low->span, "only a number has bounds").advise("remove them");
  } else if (syntax.low != nullptr) {
    option.lowest = model.addInitializer(name, syntax.low->span, home, type, syntax.low);
    option.highest = model.addInitializer(name, syntax.high->span, home, type, syntax.high);
  }
  model.program.options.push_back(std::move(option));
}

void declareTest(Model& model, const ast::Test& syntax) {
  Test test{syntax.title,
            model.addRoutine(
                {.kind = RoutineKind::Test, .name = syntax.title, .span = syntax.titleSpan, .body = &syntax.body})};
  std::unordered_map<std::string_view, Span> given;
  for (const ast::FieldValue& setting : syntax.settings) {
    const auto [earlier, isNew] = given.try_emplace(setting.name.text, setting.name.span);
    if (!isNew) model.report.duplicate(setting.name, earlier->second).advise("remove one of the two");
    declareSetting(model, test, setting);
  }
  model.program.tests.push_back(std::move(test));
}

}  // namespace pbml::sema
