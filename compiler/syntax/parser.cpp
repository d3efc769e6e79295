#include "compiler/syntax/parser.hpp"

#include <exception>
#include <optional>
#include <string_view>
#include <utility>

#include "compiler/syntax/failure.hpp"
#include "compiler/syntax/recovery.hpp"
#include "compiler/syntax/token_stream.hpp"

namespace pbml::syntax {
namespace {

std::optional<Unit> unitOf(const antlr4::RuleContext& context) {
  switch (context.getRuleIndex()) {
    case Rules::RuleDeclaration: return Unit::Declaration;
    case Rules::RuleStatement: return Unit::Statement;
    case Rules::RuleCondition: return Unit::Condition;
    default: return std::nullopt;
  }
}

antlr4::ParserRuleContext* parentOf(const antlr4::ParserRuleContext* context) {
  return static_cast<antlr4::ParserRuleContext*>(context->parent);
}

/// The tokens that could have stood where the parser stopped.
antlr4::misc::IntervalSet expectedTokens(antlr4::Parser& parser, const antlr4::RecognitionException& error) {
  const antlr4::atn::ATN& atn = parser.getATN();
  antlr4::misc::IntervalSet expected;
  const auto* deadEnd = dynamic_cast<const antlr4::NoViableAltException*>(&error);
  if (deadEnd != nullptr && deadEnd->getDeadEndConfigs() != nullptr) {
    for (const auto& config : deadEnd->getDeadEndConfigs()->configs) expected.addAll(atn.nextTokens(config->state));
    return expected;
  }
  const antlr4::atn::ATNState* state = atn.states[parser.getState()];
  for (const antlr4::ParserRuleContext* context = parser.getContext();; context = parentOf(context)) {
    const antlr4::misc::IntervalSet& next = atn.nextTokens(const_cast<antlr4::atn::ATNState*>(state));
    expected.addAll(next);
    if (!next.contains(antlr4::Token::EPSILON) || unitOf(*context)) return expected;
    const auto& call = *atn.states[context->invokingState]->transitions.front();
    state = static_cast<const antlr4::atn::RuleTransition&>(call).followState;
  }
}

/// Unwinds to the innermost unit, reports one error, and skips the rest of that unit. ANTLR's own strategy guesses at
/// single tokens instead, and one slip then tends to give several errors.
class Recovery final : public antlr4::ANTLRErrorStrategy {
 public:
  Recovery(FileId file, const TokenList& tokens, std::vector<Diagnostic>& errors)
      : file_(file), tokens_(tokens), errors_(errors) {}

  void reset(antlr4::Parser* /*parser*/) override {}
  void reportMatch(antlr4::Parser* /*parser*/) override {}
  bool inErrorRecoveryMode(antlr4::Parser* /*parser*/) override { return false; }
  antlr4::Token* recoverInline(antlr4::Parser* parser) override { throw antlr4::InputMismatchException(parser); }

  /// A list of statements or members would end at a token that can start none. It gets a broken one instead.
  void sync(antlr4::Parser* parser) override {
    auto& rules = static_cast<Rules&>(*parser);
    antlr4::ParserRuleContext* context = parser->getContext();
    switch (context->getRuleIndex()) {
      case Rules::RuleMembers:
        while (isStray(rules, Rules::RuleDeclaration)) {
          static_cast<Rules::MembersContext*>(context)->items.push_back(rules.declaration());
        }
        break;
      case Rules::RuleBlock:
        while (isStray(rules, Rules::RuleStatement)) {
          static_cast<Rules::BlockContext*>(context)->items.push_back(rules.statement());
        }
        break;
      case Rules::RuleSwitchCase: {
        auto* switchCase = static_cast<Rules::SwitchCaseContext*>(context);
        while (switchCase->colon != nullptr && isStray(rules, Rules::RuleStatement) &&
               !next(rules).isAny({"case", "default"})) {
          switchCase->items.push_back(rules.statement());
        }
        break;
      }
      default: break;
    }
  }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
    if (!failure_) failure_ = describe(*parser, error);
  }

  void recover(antlr4::Parser* parser, std::exception_ptr error) override {
    antlr4::ParserRuleContext& context = *parser->getContext();
    const std::optional<Unit> unit = unitOf(context);
    if (!unit || !failure_) std::rethrow_exception(error);
    if (!std::exchange(reported_, true)) report(*failure_);
    failure_->unit = *unit;
    failure_->start = context.start->getTokenIndex();
    const std::optional<size_t> end =
        unit == Unit::Condition ? endOfBrokenCondition(*failure_) : endOfBrokenUnit(*failure_);
    if (!end) std::rethrow_exception(error);
    parser->getTokenStream()->seek(*end);
    failure_.reset();
    reported_ = false;
  }

 private:
  const Token& next(Rules& parser) const { return tokens_[parser.getTokenStream()->index()]; }

  bool isStray(Rules& parser, size_t rule) const {
    const Token& token = next(parser);
    if (token.kind == TokenKind::Name || token.kind == TokenKind::End || token.closesBraces()) return false;
    const antlr4::atn::ATN& atn = parser.getATN();
    return !atn.nextTokens(atn.ruleToStartState[rule]).contains(size_t{token.type});
  }

  Failure describe(antlr4::Parser& parser, const antlr4::RecognitionException& error) const {
    Failure failure;
    failure.file = file_;
    failure.tokens = &tokens_;
    failure.at = blamedToken(tokens_, error.getOffendingToken()->getTokenIndex());
    for (const antlr4::ParserRuleContext* context = parser.getContext();; context = parentOf(context)) {
      failure.rules.emplace_back(parser.getRuleNames()[context->getRuleIndex()]);
      if (const std::optional<Unit> unit = unitOf(*context)) {
        failure.unit = *unit;
        failure.start = context->start->getTokenIndex();
        break;
      }
    }
    for (const ssize_t type : expectedTokens(parser, error).toList()) {
      if (type > 0) failure.expected.push_back(nameOfTokenType(static_cast<size_t>(type)));
    }
    return failure;
  }

  void report(const Failure& failure) {
    // The missing brace has been reported, and is the cause.
    if (tokens_[failure.at].isRepair) return;
    if (++failures_ > kMostSyntaxErrors) throw GiveUp{tooManyErrors(failure.span(failure.at, failure.at))};
    Diagnostic error = explain(failure);
    if (errors_.empty() || errors_.back().span != error.span) addError(errors_, std::move(error));
  }

  FileId file_;
  const TokenList& tokens_;
  std::vector<Diagnostic>& errors_;
  /// The failure that is unwinding.
  std::optional<Failure> failure_;
  bool reported_ = false;
  /// With those that were blamed on one token, and so gave no error of their own.
  size_t failures_ = 0;
};

}  // namespace

/// Bounds the recursion that needs no brackets, such as `if (a) if (b) …`; the tokenizer has bounded the rest.
class BoundedParser final : public Rules {
 public:
  BoundedParser(FileId file, const TokenList& tokens, TokenStream& stream)
      : Rules(&stream), file_(file), tokens_(tokens) {}

  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t rule) override {
    Rules::enterRule(context, state, rule);
    if (rule != RuleStatement && rule != RuleExpression && rule != RuleType) return;
    // No hook tells when a rule ends, but one that has ended has its last token.
    std::vector<antlr4::ParserRuleContext*>& open = rule == RuleStatement ? statements_ : values_;
    while (!open.empty() && open.back()->stop != nullptr) open.pop_back();
    open.push_back(context);
    // `if (…) { … }` is one level of nesting but two statements.
    if (open.size() > (rule == RuleStatement ? 2 * kMaxNesting : kMaxNesting + 1)) {
      const Token& token = tokens_[context->start->getTokenIndex()];
      throw GiveUp{
          nestedTooDeep({file_, token.begin, token.end()}, rule == RuleStatement ? "statements" : "values or types")};
    }
  }

  void freeContexts() {
    statements_.clear();
    values_.clear();
    _tracker.reset();
  }

 private:
  FileId file_;
  const TokenList& tokens_;
  std::vector<antlr4::ParserRuleContext*> statements_;
  std::vector<antlr4::ParserRuleContext*> values_;
};

class Parser::Engine {
 public:
  Engine(FileId file, const TokenList& tokens, std::vector<Diagnostic>& errors)
      : stream_(file, tokens), parser_(file, tokens, stream_) {
    parser_.setBuildParseTree(false);
    parser_.removeErrorListeners();
    parser_.setErrorHandler(std::make_shared<Recovery>(file, tokens, errors));
    // No choice in the grammar depends on the rules around it, so full LL would give the same answers more slowly.
    parser_.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  }

  Rules::DeclarationContext* nextDeclaration() {
    parser_.freeContexts();
    return stream_.LA(1) == antlr4::Token::EOF ? nullptr : parser_.declaration();
  }

 private:
  TokenStream stream_;
  BoundedParser parser_;
};

Parser::Parser(FileId file, const TokenList& tokens, std::vector<Diagnostic>& errors)
    : engine_(std::make_unique<Engine>(file, tokens, errors)) {}

Parser::~Parser() = default;

Rules::DeclarationContext* Parser::nextDeclaration() { return engine_->nextDeclaration(); }

}  // namespace pbml::syntax
