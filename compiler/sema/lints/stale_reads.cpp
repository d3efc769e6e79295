#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/sema/bodies/bodies.hpp"
#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/lints/accesses.hpp"
#include "compiler/sema/lints/lints.hpp"

namespace pbml::sema {
namespace {

/// Only the latest writes are kept in mind, and only short ones, which keeps the work linear.
constexpr size_t kMaxRecentWrites = 16;
constexpr uint32_t kMaxWriteLength = 400;

bool usesLocal(const Node& code, uint32_t local) {
  return anyNode(code, [&](const Node& node) { return node.is(Opcode::LoadLocal) && node.first == local; });
}

/// Walks one routine in the order in which it runs, knowing the writes that may have been made.
class StaleReadFinder {
 public:
  StaleReadFinder(Model& model, const Reach& drives, const Routine& routine)
      : model_(model), drives_(drives), routine_(routine) {}

  void walk(const Node& node) {
    if (node.kind == NodeKind::Choice) {
      walkChoice(node);
    } else if (node.kind == NodeKind::Loop) {
      walkChildren(node);
      // `while (gold >= 10) dec gold by 10;` never ends.
      walk(*node.children[0]);
    } else if (const std::optional<Access> read = recent_.empty() ? std::nullopt : readOf(model_, node)) {
      walk(*read->object);
      for (const Node* key : read->keys) walk(*key);
      judge(*read);
    } else {
      walkChildren(node);
      apply(node);
    }
  }

 private:
  using Writes = std::vector<Access>;

  void walkChildren(const Node& node) {
    const Node* const outerParent = std::exchange(parent_, &node);
    const Node* const outerWrite = std::exchange(write_, node.is(Opcode::Write) ? &node : write_);
    for (const Node* child : node.children) walk(*child);
    parent_ = outerParent;
    write_ = outerWrite;
  }

  void walkChoice(const Node& choice) {
    const NodeList& children = choice.children;
    Writes afterwards;
    for (size_t index = 0; index < children.size(); index += 2) {
      const Node* condition = index + 1 < children.size() ? children[index] : nullptr;
      if (condition != nullptr) walk(*condition);
      const Node& outcome = *children[condition == nullptr ? index : index + 1];
      Writes before = recent_;
      walk(outcome);
      if (completes(model_, outcome)) join(afterwards, condition);
      recent_ = std::move(before);
    }
    if (children.size() % 2 == 0) join(afterwards, nullptr);
    recent_ = std::move(afterwards);
  }

  /// Who tests an attribute, writes it if so, and then tests it again, is going through the cases of its old value.
  void join(Writes& afterwards, const Node* condition) const {
    for (const Access& write : recent_) {
      const bool isKnown = std::any_of(afterwards.begin(), afterwards.end(),
                                       [&](const Access& each) { return each.node == write.node; });
      if (isKnown || afterwards.size() == kMaxRecentWrites) continue;
      if (condition == nullptr || !readsAttribute(model_, *condition, write.attribute)) afterwards.push_back(write);
    }
  }

  void apply(const Node& node) {
    if (node.is(Opcode::Write)) {
      remember(accessOf(model_, node));
    } else if (node.is(Opcode::StoreLocal)) {
      forgetIf([&](const Node& code) { return usesLocal(code, node.first); });
    } else if (node.is(Opcode::StoreAttribute)) {
      const std::string_view name = model_.program.members[node.first].name;
      forgetIf([&](const Node& code) { return readsAttribute(model_, code, name); });
      std::erase_if(recent_, [&](const Access& write) { return write.attribute == name; });
    } else if (drives_.through(node)) {
      recent_.clear();
    }
  }

  template <typename Test>
  void forgetIf(const Test& isAffected) {
    std::erase_if(recent_, [&](const Access& write) {
      return isAffected(*write.object) ||
             std::any_of(write.keys.begin(), write.keys.end(), [&](const Node* key) { return isAffected(*key); });
    });
  }

  void remember(Access write) {
    const auto varies = [](const Node& node) {
      return node.is(Opcode::Call) || node.is(Opcode::CallMethod) || node.is(Opcode::CallMutator) ||
             node.is(Opcode::New) || drawsRandom(node);
    };
    const auto isSteady = [&](const Node* code) { return !anyNode(*code, varies); };
    const bool isShort = write.node->span.end - write.node->span.begin <= kMaxWriteLength;
    if (!isShort || !isSteady(write.object) || !std::all_of(write.keys.begin(), write.keys.end(), isSteady) ||
        isReset(write))
      return;
    if (recent_.size() == kMaxRecentWrites) recent_.erase(recent_.begin());
    recent_.push_back(std::move(write));
  }

  /// Nobody reads an attribute to get the zero that they have just put there.
  bool isReset(const Access& write) const {
    const Node& value = write.value();
    if (write.kind() != WriteKind::Set || !value.is(Opcode::Constant) || value.type == kBooleanType) return false;
    const Constant& constant = model_.program.constants[value.first];
    return constant.bits == 0 && constant.text.empty() && constant.initializer == kNone &&
           model_.program.types[value.type].kind != TypeKind::Enum;
  }

  /// `hull - damage` after `dec hull by damage`; also `hull <= damage`, unless the amount is a mere number.
  bool allowsFor(const Access& write) const {
    if (parent_ == nullptr || parent_->children.size() != 2) return false;
    const bool isSum = parent_->is(Opcode::IntAdd) || parent_->is(Opcode::IntSubtract) ||
                       parent_->is(Opcode::FloatAdd) || parent_->is(Opcode::FloatSubtract);
    if (write.kind() == WriteKind::Add || write.kind() == WriteKind::Remove) return parent_->is(Opcode::Concatenate);
    if (!isSum && (write.value().is(Opcode::Constant) || write.kind() == WriteKind::Set)) return false;
    return sameCode(*parent_->children[0], write.value()) || sameCode(*parent_->children[1], write.value());
  }

  /// `set a to b; set b to a;`, and further writes to the attribute itself, mean the old value.
  bool isSimultaneous(const Access& write) const {
    if (write_ == nullptr) return false;
    const std::string_view written = accessOf(model_, *write_).attribute;
    return written == write.attribute || std::any_of(recent_.begin(), recent_.end(), [&](const Access& earlier) {
             return readsAttribute(model_, earlier.value(), written);
           });
  }

  void judge(const Access& read) {
    for (const Access& write : recent_) {
      if (read.path.size() < write.path.size() || !overlap(read, write) || allowsFor(write) || isSimultaneous(write))
        continue;
      if (!blamed_.insert(write.node).second) return;
      const std::string_view source = model_.source(read.node->span);
      const std::string pending = fmt::format("pending({})", source);
      Remarks remarks = model_.report(Code::StaleRead, read.node->span,
                                      "`{}` still has its old value here: writes land when the step ends", source);
      remarks.note(write.node->span, "it is written here");
      if (routine_.kind == RoutineKind::Test) remarks.advise("call `Test::settle();` after the write");
      remarks.fix(
          {fmt::format("write `{}` for the new value; if you mean the old one, read it before the write", pending),
           pending, read.node->span});
      return;
    }
  }

  Model& model_;
  const Reach& drives_;
  const Routine& routine_;
  Writes recent_;
  std::unordered_set<const Node*> blamed_;
  /// The node whose children are being walked, and the write that they are part of.
  const Node* parent_ = nullptr;
  const Node* write_ = nullptr;
};

}  // namespace

void lintStaleReads(Model& model, const CallGraph& calls) {
  const Reach drives(model, calls, drivesGame);
  for (const Routine& routine : model.routines) {
    if (isLintable(routine) && routine.body != nullptr) StaleReadFinder(model, drives, routine).walk(*routine.tree);
  }
}

}  // namespace pbml::sema
