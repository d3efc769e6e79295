#include "vm/link/image.hpp"

#include "vm/interp/make_op.hpp"
#include "vm/load/options.hpp"
#include "vm/load/select.hpp"
#include "vm/native/native_tier.hpp"
#include "vm/passes/passes.hpp"
#include "vm/value/string.hpp"
#include "vm/world/text.hpp"

namespace pbml::vm {
namespace {

/// Threads functions and computes constants, each after the constants that it needs.
class Loader {
 public:
  Loader(const Image& image, Linked& linked)
      : image_(image), linked_(linked), seen_(linked.routines.size() + linked.constants.size()) {}

  void computeConstants() {
    // Code can need a struct's defaults without naming them, for a key that a map lacks.
    for (const Struct& declaration : linked_.program.structs) require(nodeOf(declaration.zero));
    for (ConstantId constant = 0; constant < linked_.constants.size(); ++constant) require(nodeOf(constant));
  }

  void threadAll() {
    for (const Routine& routine : linked_.routines) threadWithCallees(routine.id);
  }

 private:
  /// A function, or after the last function a constant.
  using Node = size_t;

  Node nodeOf(ConstantId constant) const { return linked_.routines.size() + constant; }

  const Option* optionOf(ConstantId constant) const {
    const auto found = std::ranges::find(linked_.program.options, constant, &Option::constant);
    return found == linked_.program.options.end() ? nullptr : &*found;
  }

  /// Depth first, without recursion, since a chain of constants can be long.
  void require(Node root) {
    std::vector<std::pair<Node, bool>> waiting{{root, false}};
    while (!waiting.empty()) {
      const auto [node, needsAreMet] = waiting.back();
      waiting.pop_back();
      const bool isConstant = node >= linked_.routines.size();
      if (needsAreMet) compute(static_cast<ConstantId>(node - linked_.routines.size()));
      if (seen_[node]) continue;
      seen_[node] = true;
      if (isConstant) {
        waiting.emplace_back(node, true);
        const FunctionId initializer = linked_.program.constants[node - linked_.routines.size()].initializer;
        if (initializer != kNone) waiting.emplace_back(initializer, false);
        if (const Option* option = optionOf(static_cast<ConstantId>(node - linked_.routines.size()));
            option != nullptr && option->lowest != kNone) {
          for (const ConstantId bound : {option->lowest, option->highest}) waiting.emplace_back(nodeOf(bound), false);
        }
        continue;
      }
      for (const Instruction& instruction : linked_.program.functions[node].code) {
        if (instruction.opcode == Opcode::Constant) waiting.emplace_back(nodeOf(instruction.first), false);
        linked_.forEachCallee(instruction, [&](FunctionId callee) { waiting.emplace_back(callee, false); });
      }
    }
  }

  void threadWithCallees(FunctionId root) {
    std::vector<FunctionId> waiting{root};
    while (!waiting.empty()) {
      Routine& routine = linked_.routines[waiting.back()];
      waiting.pop_back();
      if (routine.entry != nullptr) continue;
      selectOps(linked_, prepareCode(linked_, routine.id), routine);
      for (const Instruction& instruction : routine.source->code) {
        linked_.forEachCallee(instruction, [&](FunctionId callee) { waiting.push_back(callee); });
      }
    }
  }

  void compute(ConstantId id) {
    const Constant& constant = linked_.program.constants[id];
    Slot value = constant.type == kStringType ? makeString(constant.text) : constant.bits;
    const Option* option = optionOf(id);
    if (option != nullptr && linked_.options.values.contains(option->name)) {
      value = readOption(linked_, *option, linked_.options.values.at(option->name));
    } else if (constant.initializer != kNone) {
      threadWithCallees(constant.initializer);
      if (!machine_) machine_.emplace(state_.emplace(image_, GameOptions{.limits = linked_.options.limits}));
      value = machine_->evaluate(linked_.routines[constant.initializer], {});
    }
    if (option != nullptr) requireWithinBounds(linked_, *option, value);
    if (linked_.program.types[constant.type].onHeap()) immortalize(value, linked_.immortals);
    linked_.constants[id] = value;
  }

  const Image& image_;
  Linked& linked_;
  std::vector<bool> seen_;
  std::optional<GameState> state_;
  std::optional<Machine> machine_;
};

void computeInitialValues(Linked& linked) {
  linked.initialValues.resize(linked.columns.size());
  for (ClassId type = 0; type < linked.classes.size(); ++type) {
    const Class& declaration = linked.program.classes[type];
    Slot* const values = linked.initialValues.data() + linked.layout[type].firstField;
    for (FieldId id = 0; id < declaration.fields.size(); ++id) {
      const Field& field = declaration.fields[id];
      values[id] = field.initial == kNone ? linked.zeroValue(field.type) : linked.constants[field.initial];
    }
    for (const State& state : declaration.states) {
      const bool outerIsActive = state.outer == kNone || values[declaration.states[state.outer].field] != 0;
      values[state.field] = static_cast<Slot>(state.initial && outerIsActive);
    }
  }
}

void makeStepNames(Linked& linked) {
  const auto immortalString = [&](std::string_view text) {
    const Slot string = makeString(text);
    immortalize(string, linked.immortals);
    return string;
  };
  for (const Step& step : linked.program.steps) {
    linked.stepNames.emplace_back(immortalString(step.name), immortalString(linked.program.phases[step.phase].name));
  }
}

}  // namespace

Image::Image(std::shared_ptr<const Program> program, const ImageOptions& options)
    : linked_(std::make_unique<Linked>(std::move(program), options)) {
  requireKnownOptions(linked_->program, options.values);
  planClasses(*linked_);
  planEffects(*linked_);
  planWrites(*linked_);
  planWatchers(*linked_);
  Loader loader(*this, *linked_);
  loader.computeConstants();

  rankLayers(*linked_);
  if (options.constantsOnly) return;
  computeInitialValues(*linked_);
  makeStepNames(*linked_);
  loader.threadAll();
  planPlainEffects(*linked_);
  linked_->tier = makeNativeTier(*linked_);
}

Image::~Image() = default;

const Program& Image::program() const { return linked_->program; }
const Layout& Image::layout() const { return linked_->layout; }
Slot Image::constant(ConstantId constant) const { return linked_->constants[constant]; }
OptionValues Image::optionValues() const {
  OptionValues values;
  for (const Option& option : program().options)
    values[option.name] =
        valueText(program(), layout(), program().constants[option.constant].type, constant(option.constant));
  return values;
}

Slot Image::zeroValue(TypeId type) const { return linked_->zeroValue(type); }

}  // namespace pbml::vm
