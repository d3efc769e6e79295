#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>
#include "compiler/sema/lints/accesses.hpp"
#include "compiler/sema/lints/lints.hpp"

namespace pbml::sema {
namespace {

/// A ledger looks no further than this, which keeps the work linear.
constexpr size_t kMaxMethodsFollowed = 8;
constexpr size_t kMaxLedgerEntries = 64;
constexpr uint32_t kMaxFollowedLength = 4000;

bool isSelf(const Node& node) { return node.is(Opcode::LoadLocal) && node.first == 0; }

/// Whether a comparison's operand can only make it truer by shrinking, or is tested for one exact value.
bool survivesSpending(const Node& comparison, size_t operand) {
  if (comparison.is(Opcode::IntEqual) || comparison.is(Opcode::FloatEqual)) return true;
  const bool isLess = comparison.is(Opcode::IntLess) || comparison.is(Opcode::IntLessEqual) ||
                      comparison.is(Opcode::FloatLess) || comparison.is(Opcode::FloatLessEqual);
  const bool isGreater = comparison.is(Opcode::IntGreater) || comparison.is(Opcode::IntGreaterEqual) ||
                         comparison.is(Opcode::FloatGreater) || comparison.is(Opcode::FloatGreaterEqual);
  return operand == 0 ? isLess : isGreater;
}

/// A command's guard, domains and counts, which test what they read.
std::vector<RoutineId> termsOf(const Command& command) {
  std::vector<RoutineId> terms = {command.guard};
  for (const Parameter& parameter : command.parameters)
    terms.insert(terms.end(), {parameter.domain, parameter.domainEnd, parameter.leastCount, parameter.mostCount});
  std::erase(terms, kNone);
  return terms;
}

/// What a piece of code tests and writes, together with the methods that it calls on `self`.
class Ledger {
 public:
  struct Tested {
    Access read;
    /// It is tested for being enough.
    bool needsPlenty;
  };

  Ledger(const Model& model, const CallGraph& calls, const Routine& routine) : model_(model), calls_(calls) {
    for (const RoutineId term : termsOf(routine.command)) {
      Frame frame{.isOutermost = true};
      if (isLintable(model.routines[term])) walk(*model.routines[term].tree, frame, {.inTest = true});
    }
    Frame frame{.isOutermost = true};
    if (routine.guard != kNone && isLintable(model.routines[routine.guard]))
      walk(*model.routines[routine.guard].tree, frame, {.inTest = true});
    walk(*routine.tree, frame, {.inTest = routine.kind == RoutineKind::Condition});
  }

  const std::vector<Tested>& tests() const { return tests_; }
  /// Whether it destroys `self` or leaves its state.
  bool leaves() const { return leaves_; }

  /// A write of this kind to what `read` reads, or null.
  const Access* find(WriteKind kind, const Access& read) const {
    const auto found = std::find_if(writes_.begin(), writes_.end(),
                                    [&](const Access& write) { return write.kind() == kind && overlap(write, read); });
    return found == writes_.end() ? nullptr : &*found;
  }
  bool asksPending(const Access& read) const { return pendingAttributes_.contains(read.attribute); }

 private:
  struct Frame {
    bool isOutermost = false;
    /// The latest value of each local that has not been tested yet.
    std::unordered_map<uint32_t, const Node*> locals = {};
  };
  struct Position {
    bool inTest = false;
    bool needsPlenty = true;
  };

  void walk(const Node& node, Frame& frame, Position position) {
    if (const std::optional<Access> read = position.inTest ? readOf(model_, node) : std::nullopt) {
      if (tests_.size() < kMaxLedgerEntries && admit(*read, frame))
        tests_.push_back({comparable(*read, frame), position.needsPlenty});
      return;
    }
    for (size_t index = 0; index < node.children.size(); ++index) {
      const bool isCondition = (node.kind == NodeKind::Choice && index % 2 == 0 && index + 1 < node.children.size()) ||
                               (node.kind == NodeKind::Loop && index == 0);
      walk(*node.children[index], frame,
           {position.inTest || isCondition, position.needsPlenty && !survivesSpending(node, index)});
    }
    record(node, frame, position);
  }

  void record(const Node& node, Frame& frame, Position position) {
    leaves_ = leaves_ || node.is(Opcode::Goto) || (node.is(Opcode::Destroy) && isSelf(*node.children[0]));
    if (node.is(Opcode::Pending)) pendingAttributes_.insert(accessOf(model_, node).attribute);
    if (node.is(Opcode::StoreLocal)) frame.locals[node.first] = node.children[0];
    if (node.is(Opcode::Write) && writes_.size() < kMaxLedgerEntries) {
      if (const Access write = accessOf(model_, node); admit(write, frame)) writes_.push_back(comparable(write, frame));
    }
    if (node.is(Opcode::CallMethod) && isSelf(*node.children[0])) follow(node, position);
    // `var cash = gold; require cash >= 10;`
    if (node.is(Opcode::LoadLocal) && position.inTest) {
      const auto stored = frame.locals.extract(node.first);
      Frame bare{frame.isOutermost};
      if (!stored.empty() && stored.mapped()->type == node.type) walk(*stored.mapped(), bare, position);
    }
  }

  void follow(const Node& call, Position position) {
    const std::span<const RoutineId> answers = calls_.callees()[calls_.calleeOf(call)];
    for (const RoutineId id : answers.first(std::min(answers.size(), kMaxMethodsFollowed))) {
      const Routine& method = model_.routines[id];
      if (!isLintable(method) || method.body == nullptr ||
          method.body->span.end - method.body->span.begin > kMaxFollowedLength)
        continue;
      if (followed_.size() == kMaxMethodsFollowed || !followed_.insert(id).second) continue;
      Frame frame;
      walk(*method.tree, frame, position);
    }
  }

  /// Of a method's locals, only `self` means the same to its caller.
  static bool admit(const Access& access, const Frame& frame) {
    return frame.isOutermost ||
           !anyNode(*access.object, [](const Node& node) { return node.is(Opcode::LoadLocal) && !isSelf(node); });
  }
  static Access comparable(Access access, const Frame& frame) {
    if (!frame.isOutermost) access.keys.clear();
    return access;
  }

  const Model& model_;
  const CallGraph& calls_;
  std::vector<Tested> tests_;
  std::vector<Access> writes_;
  std::unordered_set<std::string_view> pendingAttributes_;
  std::unordered_set<RoutineId> followed_;
  bool leaves_ = false;
};

void lintCommand(Model& model, const CallGraph& calls, const Routine& command) {
  const Ledger ledger(model, calls, command);
  std::unordered_set<std::string_view> blamed;
  for (const Ledger::Tested& test : ledger.tests()) {
    const Access* spending = ledger.find(WriteKind::DecBy, test.read);
    if (spending == nullptr || ledger.asksPending(test.read) || !blamed.insert(test.read.attribute).second) continue;
    const std::string_view source = model.source(test.read.node->span);
    const bool isInCommand = test.read.node->span.file == command.span.file &&
                             test.read.node->span.begin > command.span.begin &&
                             test.read.node->span.end <= command.body->span.end;
    Remarks remarks = model.report(Code::DoubleSpend, isInCommand ? test.read.node->span : command.span,
                                   "two `{}` orders in one step would both see the old `{}`, and both spend it",
                                   command.declaration->name.text, source);
    if (!isInCommand) remarks.note(test.read.node->span, "it is tested here");
    remarks.note(spending->node->span, "it is spent here")
        .replace(test.read.node->span, fmt::format("pending({})", source));
  }
}

/// Whether the object is `self` or one of its devices, which no other object's code is likely to spend from.
bool isOwnPart(const Model& model, const Node& object) {
  if (!object.is(Opcode::LoadAttribute)) return isSelf(object);
  return attributeOf(model, object.first).kind == FieldKind::Device && isOwnPart(model, *object.children[0]);
}

/// Of a handler or listener, whose runs for different objects or events all see the same old value.
void lintSharedSpending(Model& model, const CallGraph& calls, const Routine& routine) {
  const Ledger ledger(model, calls, routine);
  std::unordered_set<std::string_view> blamed;
  for (const Ledger::Tested& test : ledger.tests()) {
    const Access* spending = test.needsPlenty ? ledger.find(WriteKind::DecBy, test.read) : nullptr;
    if (spending == nullptr || isOwnPart(model, *test.read.object) || !blamed.insert(test.read.attribute).second)
      continue;
    model
        .report(Code::DoubleSpend, test.read.node->span,
                "several runs of `{}` in one wave would all see the old `{}`, and all spend it", routine.name,
                model.source(test.read.node->span))
        .note(spending->node->span, "it is spent here")
        .advise(
            "emit an event for its holder to take with an `instead` listener, one a wave, or divide it with `Share`");
  }
}

/// The write by which a `when` takes only a part of what its condition tests, or null.
const Access* partialSpending(const Model& model, const Ledger& deeds, const Access& read) {
  if (deeds.asksPending(read) || deeds.find(WriteKind::Set, read) != nullptr ||
      deeds.find(WriteKind::DecTo, read) != nullptr)
    return nullptr;
  if (const Access* spending = deeds.find(WriteKind::DecBy, read)) {
    const auto isComputed = [](const Node& node) { return node.is(Opcode::LoadLocal) && !isSelf(node); };
    return readsAttribute(model, spending->value(), read.attribute) || anyNode(spending->value(), isComputed)
               ? nullptr
               : spending;
  }
  const Access* removal = deeds.find(WriteKind::Remove, read);
  return removal != nullptr && readsAttribute(model, removal->value(), read.attribute) ? removal : nullptr;
}

void lintWhen(Model& model, const CallGraph& calls, const Routine& condition, const Routine& block) {
  const Ledger tests(model, calls, condition);
  const Ledger deeds(model, calls, block);
  if (deeds.leaves()) return;
  for (const Ledger::Tested& test : tests.tests()) {
    const Access* spending = test.needsPlenty ? partialSpending(model, deeds, test.read) : nullptr;
    if (spending == nullptr) continue;
    const std::string_view source = model.source(test.read.node->span);
    model
        .report(Code::StuckWhen, block.span, "if enough of `{}` is left, this `when` stays true and never runs again",
                source)
        .note(spending->node->span, "it is spent here")
        .advise("a `when` runs only on becoming true: spend in a loop, `while` the condition holds for `pending({})`",
                source);
    return;
  }
}

}  // namespace

void lintDoubleSpends(Model& model, const CallGraph& calls) {
  for (const ObjectInfo& object : model.objects) {
    for (const EventListener& listener : object.own.listeners) {
      const Routine& routine = model.routines[listener.routine];
      if (!listener.instead && isLintable(routine)) lintSharedSpending(model, calls, routine);
    }
  }
  for (const Routine& routine : model.routines) {
    // There is one world, so its handler has no rival.
    if (routine.kind == RoutineKind::Handler && routine.home.type != kWorldClass && isLintable(routine))
      lintSharedSpending(model, calls, routine);
    // A priority order is a wave of its own, so the next one sees what it spent.
    const bool sharesWave = routine.kind == RoutineKind::Command && routine.step != kNone;
    if (sharesWave && isLintable(routine)) lintCommand(model, calls, routine);
  }
}

void lintStuckWhens(Model& model, const CallGraph& calls) {
  for (const ObjectInfo& object : model.objects) {
    for (const EnterOrExit& when : object.own.entersAndExits) {
      if (when.trigger == kNone) continue;
      const Routine& condition = model.routines[when.trigger];
      const Routine& block = model.routines[when.routine];
      if (isLintable(condition) && isLintable(block)) lintWhen(model, calls, condition, block);
    }
  }
}

}  // namespace pbml::sema
