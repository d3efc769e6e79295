#include <algorithm>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/bodies/statements.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// The member that the name means inside `state`, or else the questions of that name in any state.
std::vector<const Routine*> membersCalled(const Model& model, const ObjectInfo& object, std::string_view state,
                                          std::string_view name) {
  if (const MergedMethod* method = object.findMethodFrom(state, name)) return {&model.routines[method->routine]};
  std::vector<const Routine*> found;
  for (const MergedMethod& method : object.methods) {
    const Routine& routine = model.routines[method.routine];
    if (routine.command.isQuestion() && routine.declaration->name.text == name) found.push_back(&routine);
  }
  return found;
}

void reportUnknownQuestion(Body& body, const ObjectInfo& object, const ast::Name& name) {
  if (object.mayHave(name.text)) return;
  const auto questions = [&] {
    std::vector<std::string_view> names;
    for (const MergedMethod& method : object.methods) {
      const Routine& routine = body.model().routines[method.routine];
      if (routine.command.isQuestion()) names.push_back(routine.declaration->name.text);
    }
    return names;
  };
  body.report(Code::UnknownName, name.span, "`{}` has no question `{}`", object.name, name.text)
      .suggest(name, questions)
      .advise("declare `command {0}(…) handles question`, or name the object that has it: `to OBJECT.{0}(…)`",
              name.text);
}

/// Null after a failure.
const Routine* resolveQuestion(Body& body, const ast::Ask& question, const Node& receiver) {
  Model& model = body.model();
  const ast::Name& name = question.command;
  const ObjectInfo* object = objectOf(model, receiver.type);
  if (object == nullptr) {
    body.report(Code::TypeMismatch, receiver.span, "{} has no questions", typeOfValue(body, receiver))
        .advise("name an object whose class has `command {}(…) handles question`", name.text);
    return nullptr;
  }
  const bool onSelf = question.object == nullptr || question.object->is<ast::Self>();
  const std::vector<const Routine*> found = membersCalled(model, *object, onSelf ? body.home().state : "", name.text);
  if (found.empty()) {
    reportUnknownQuestion(body, *object, name);
    return nullptr;
  }
  const Routine& routine = *found.front();
  model.symbols.use(routine.symbol, name.span);
  if (found.size() > 1) {
    body.report(Code::UnknownName, name.span, "several states of `{}` have a question `{}`", object->name, name.text)
        .note(routine.span, "here is one")
        .advise("ask it from inside its state, or give each its own name");
    return nullptr;
  }
  if (routine.command.isQuestion()) return &routine;
  body.report(Code::TypeMismatch, name.span, "`{}` is no question", name.text)
      .note(routine.span, "it is declared here")
      .advise("{}", model.hasPhaseCalledQuestion ? "rename the phase `question`: a world that has one has no questions"
                                                 : "only a command that `handles question` can be asked");
  return nullptr;
}

/// The event that puts the question with this many arguments, or `kNone` after a failure.
EventId eventOfQuestion(Body& body, const Routine& question, size_t arguments, Span span) {
  Model& model = body.model();
  const std::string_view name = question.declaration->name.text;
  const size_t most = question.declaration->parameters.size();
  if (arguments > most) {
    body.report(Code::TypeMismatch, span, "`{}` takes at most {}, not {}", name, counted(most, "argument"), arguments)
        .note(question.span, "it is declared here")
        .advise("it is `{}`; `ask` fills its first parameters, and the player the rest", signatureOf(model, question));
    return kNone;
  }
  const auto [first, isNew] = model.asks.try_emplace(model.symbols.family(question.symbol),
                                                     FirstAsk{static_cast<EventId>(model.program.events.size()), span});
  if (isNew) {
    Event& event =
        model.program.events.emplace_back(Event{.name = std::string(name), .parameters = {}, .isQuestion = true});
    for (size_t index = 0; index <= arguments; ++index) event.parameters.push_back(question.parameters[index].type);
  }
  const size_t before = model.program.events[first->second.event].parameters.size() - 1;
  if (before == arguments) return first->second.event;
  body.report(Code::TypeMismatch, span, "this asks `{}` with {}, and another `ask` with {}", name,
              counted(arguments, "argument"), before)
      .note(first->second.span, "that is here")
      .advise("give as many in each, so that the player always answers the same parameters");
  return kNone;
}

}  // namespace

const Node* checkStatement(Body& body, const ast::Ask& question, Span span) {
  NodeList steps;
  NodeList values = {body.evaluateOnce(checkAs(body, *question.player, kPlayerType), steps)};
  const Node* receiver =
      question.object == nullptr ? implicitSelf(body, question.command.span) : checkValue(body, *question.object);
  const Routine* asked = receiver->failed() ? nullptr : resolveQuestion(body, question, *receiver);
  const EventId event = asked == nullptr ? kNone : eventOfQuestion(body, *asked, question.arguments.size(), span);
  if (event == kNone) return checkOrphans(body, question.arguments, span);
  // `Emit` takes the object last, but it is written, and so evaluated, before the arguments.
  receiver = body.evaluateOnce(receiver, steps);
  for (const ast::Expr* argument : question.arguments)
    values.push_back(checkAs(body, *argument, asked->parameters[values.size()].type));
  values.push_back(receiver);
  return body.after(std::move(steps), body.operation(Opcode::Emit, kVoidType, span, std::move(values),
                                                     {event, body.model().intern.range({RangeKind::To})}));
}

}  // namespace pbml::sema
