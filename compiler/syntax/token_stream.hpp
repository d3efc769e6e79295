#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml::syntax {

/// Shows ANTLR a `TokenList`. Its own tokens are five times the size, and each is a separate allocation.
class TokenStream final : public antlr4::TokenStream {
 public:
  TokenStream(FileId file, const TokenList& tokens) : file_(file), tokens_(tokens) {
    handles_.reserve(tokens.size());
    for (const Token& token : tokens) handles_.emplace_back(token.type, static_cast<uint32_t>(handles_.size()));
  }

  antlr4::Token* LT(ssize_t distance) override {
    if (distance < 0 && position_ == 0) return nullptr;
    return &handles_[indexAt(distance)];
  }
  size_t LA(ssize_t distance) override { return handles_[indexAt(distance)].getType(); }
  antlr4::Token* get(size_t index) const override { return &handles_[index]; }
  void consume() override {
    if (lookingAhead_) boundLookahead();
    ++position_;
  }
  size_t index() override { return position_; }
  void seek(size_t index) override { position_ = index; }
  size_t size() override { return handles_.size(); }
  ssize_t mark() override {
    lookingAhead_ = true;
    openers_ = 0;
    return 0;
  }
  void release(ssize_t /*marker*/) override { lookingAhead_ = false; }

  // Only ANTLR's own messages use the rest.
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*first*/, antlr4::Token* /*last*/) override { return {}; }

 private:
  class Handle final : public antlr4::Token {
   public:
    Handle(uint32_t type, uint32_t index) : type_(type), index_(index) {}

    size_t getType() const override { return type_ == INVALID_TYPE ? EOF : type_; }
    size_t getTokenIndex() const override { return index_; }

    std::string getText() const override { return {}; }
    size_t getLine() const override { return 0; }
    size_t getCharPositionInLine() const override { return 0; }
    size_t getChannel() const override { return DEFAULT_CHANNEL; }
    size_t getStartIndex() const override { return 0; }
    size_t getStopIndex() const override { return 0; }
    antlr4::TokenSource* getTokenSource() const override { return nullptr; }
    antlr4::CharStream* getInputStream() const override { return nullptr; }
    std::string toString() const override { return {}; }

   private:
    uint32_t type_;
    uint32_t index_;
  };

  /// 1 is the next token, and -1 the one before it.
  size_t indexAt(ssize_t distance) const {
    return std::min(position_ + static_cast<size_t>(distance > 0 ? distance - 1 : distance), handles_.size() - 1);
  }

  /// Looking ahead enters no rule, so the parser's own bound does not see what `<` and `?` nest there.
  void boundLookahead() {
    const Token& token = tokens_[position_];
    if ((token.type == Rules::LESS || token.type == Rules::QUESTION) && ++openers_ > 2 * kMaxNesting) {
      throw GiveUp{nestedTooDeep({file_, token.begin, token.end()}, "values or types")};
    }
  }

  FileId file_;
  const TokenList& tokens_;
  bool lookingAhead_ = false;
  uint32_t openers_ = 0;
  // ANTLR's `get` is const but returns a token that is not.
  mutable std::vector<Handle> handles_;
  size_t position_ = 0;
};

}  // namespace pbml::syntax
