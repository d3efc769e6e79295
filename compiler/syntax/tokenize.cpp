#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/syntax/token.hpp"
#include "core/text/unicode.hpp"
#include "core/text/utf8.hpp"
#include "grammar/PbmlLexer.h"

namespace pbml::syntax {
namespace {

using grammar::PbmlLexer;

/// See `IDENTIFIER` in the grammar.
char32_t standInFor(char32_t character) {
  const CharacterKind kind = kindOfCharacter(character);
  return kind == CharacterKind::Letter ? U'\u00aa' : kind == CharacterKind::MarkOrDigit ? U'\u0300' : character;
}

/// Of the ASCII letters and digits that the grammar treats alike, the lexer is shown only one, since it works out its
/// step from each state for each character that it meets there.
constexpr auto kAsciiStandIns = [] {
  std::array<char, 0x80> standIns{};
  for (size_t code = 0; code < standIns.size(); ++code) standIns.at(code) = static_cast<char>(code);
  for (const std::string_view alike :
       {"123456789", "abcdfABCDF", "eE", "xX", "ghijklmnopqrstvwyzGHIJKLMNOPQRSTUVWYZ"}) {
    for (const char letter : alike) standIns.at(static_cast<size_t>(letter)) = alike.front();
  }
  return standIns;
}();

/// Feeds the lexer code points but counts in bytes, so that its positions need no conversion and the text no copy.
class Utf8Stream final : public antlr4::CharStream {
 public:
  explicit Utf8Stream(std::string_view text) : text_(text), limit_(text.size()) {}

  /// Makes the text seem to end there.
  void setLimit(size_t limit) { limit_ = limit; }

  void consume() override { position_ += isAscii() ? 1 : codePointAt(text_, position_).length; }
  /// The lexer only ever looks at the next character.
  size_t LA(ssize_t /*distance*/) override {
    if (position_ >= limit_) return EOF;
    if (!isAscii()) return standInFor(codePointAt(text_, position_).value);
    return static_cast<size_t>(kAsciiStandIns[static_cast<unsigned char>(text_[position_])]);
  }
  ssize_t mark() override { return -1; }
  void release(ssize_t /*marker*/) override {}
  size_t index() override { return position_; }
  void seek(size_t index) override { position_ = index; }
  size_t size() override { return limit_; }
  std::string getSourceName() const override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string toString() const override { return std::string(text_); }

 private:
  bool isAscii() const { return static_cast<unsigned char>(text_[position_]) < 0x80; }

  std::string_view text_;
  size_t limit_;
  size_t position_ = 0;
};

/// ANTLR takes a lock and searches a hash table for each ASCII character, and works out every other one afresh. This
/// keeps the steps that it has taken in a table of its own.
class CachingSimulator final : public antlr4::atn::LexerATNSimulator {
 public:
  CachingSimulator(antlr4::Lexer* lexer, antlr4::atn::LexerATNSimulator& original)
      : LexerATNSimulator(lexer, original.atn, original._decisionToDFA, original.getSharedContextCache()) {}

 protected:
  antlr4::dfa::DFAState* getExistingTargetState(antlr4::dfa::DFAState* state, size_t character) override {
    Step& step = steps_[(reinterpret_cast<uintptr_t>(state) / sizeof(void*) * kSpread + character) % steps_.size()];
    if (step.from != state || step.character != character) {
      antlr4::dfa::DFAState* known = LexerATNSimulator::getExistingTargetState(state, character);
      step = {state, character, known != nullptr ? known : computeTargetState(_recog->_input, state, character)};
    }
    return step.to;
  }

 private:
  struct Step {
    antlr4::dfa::DFAState* from = nullptr;
    size_t character = 0;
    antlr4::dfa::DFAState* to = nullptr;
  };
  static constexpr size_t kSpread = 131;

  std::array<Step, 4096> steps_;
};

size_t typeOfWord(std::string_view word) {
  static const auto kTypes = [] {
    std::unordered_map<std::string_view, size_t> types;
    for (size_t type = PbmlLexer::AS; type <= PbmlLexer::WHEN; ++type) types.emplace(nameOfTokenType(type), type);
    return types;
  }();
  const auto found = kTypes.find(word);
  return found == kTypes.end() ? size_t{PbmlLexer::IDENTIFIER} : found->second;
}

TokenKind kindOfToken(size_t type) {
  if (type >= PbmlLexer::AS && type <= PbmlLexer::WORLD) return TokenKind::Reserved;
  if (type == PbmlLexer::IDENTIFIER || (type >= PbmlLexer::ADD && type <= PbmlLexer::WHEN)) return TokenKind::Name;
  if (type >= PbmlLexer::OPEN_BRACE && type <= PbmlLexer::DECREMENT) return TokenKind::Symbol;
  switch (type) {
    case PbmlLexer::INT_LITERAL:
    case PbmlLexer::FLOAT_LITERAL: return TokenKind::Number;
    case PbmlLexer::STRING_LITERAL: return TokenKind::String;
    case PbmlLexer::STRING_HEAD: return TokenKind::StringHead;
    case PbmlLexer::STRING_MIDDLE: return TokenKind::StringMiddle;
    case PbmlLexer::STRING_TAIL: return TokenKind::StringTail;
    case PbmlLexer::LINE_COMMENT:
    case PbmlLexer::BLOCK_COMMENT: return TokenKind::Comment;
    default: return TokenKind::Invalid;
  }
}

/// Runs the generated lexer, and adds what a grammar cannot say: a string ends on its line.
class Tokenizer final : public PbmlLexer {
 public:
  Tokenizer(Utf8Stream& stream, std::string_view text)
      : PbmlLexer(&stream),
        stream_(stream),
        text_(text),
        simulator_(new CachingSimulator(this, *getInterpreter<antlr4::atn::LexerATNSimulator>())) {
    setInterpreter(simulator_);
  }

  Lexed run(size_t from) && {
    constexpr size_t kBytesPerToken = 3;
    lexed_.tokens.reserve((text_.size() - from) / kBytesPerToken + 1);
    stream_.seek(from);
    startLine(text_.substr(0, from).find_last_of("\r\n") + 1);
    while (!lexed_.tooDeep && (stream_.index() < text_.size() || openStrings_ > 0)) {
      if (stream_.index() < stream_.size()) {
        readToken();
      } else {
        abandonString();
      }
    }
    lexed_.tokens.push_back(place(text_.size(), text_.size()));
    return std::move(lexed_);
  }

  /// A stray `}` is the parser's business.
  size_t popMode() override { return modeStack.empty() ? mode : PbmlLexer::popMode(); }

 private:
  void readToken() {
    const size_t begin = stream_.index();
    size_t matched = simulator_->match(&stream_, mode);
    if (matched == WHITESPACE) return;
    Token next = place(begin, stream_.index());
    if (matched == IDENTIFIER) matched = typeOfWord(next.text);
    next.type = static_cast<uint8_t>(matched);
    next.kind = kindOfToken(matched);
    if (next.kind == TokenKind::Comment) {
      lexed_.comments.push_back(next);
      return;
    }
    if (matched == IF && !lexed_.tokens.empty() && lexed_.tokens.back().type == ELSE) {
      lexed_.tokens.back().type = ELSE_BEFORE_IF;
    }
    trackNesting(next);
    lexed_.tokens.push_back(next);
  }

  void trackNesting(const Token& next) {
    switch (next.type) {
      case STRING_HEAD: openString(); [[fallthrough]];
      case STRING_MIDDLE:
      case OPEN_BRACE:
      case OPEN_PAREN:
      case OPEN_BRACKET:
        if (++depth_ > kMaxNesting) lexed_.tooDeep = next;
        break;
      case CLOSE_BRACE:
      case CLOSE_PAREN:
      case CLOSE_BRACKET: depth_ -= depth_ > 0 ? 1 : 0; break;
      case STRING_TAIL:
        if (--openStrings_ == 0) stream_.setLimit(text_.size());
        break;
      default: break;
    }
  }

  void openString() {
    if (openStrings_++ > 0) return;
    outermost_ = {lexed_.tokens.size(), lexed_.comments.size(), modeStack.size() - 2, depth_};
    stream_.setLimit(lineEnd_);
  }

  /// The line ended inside a string: all from its outermost quote becomes one token.
  void abandonString() {
    Token& head = lexed_.tokens[outermost_.token];
    head.text = text_.substr(head.begin, lineEnd_ - head.begin);
    head.type = UNCLOSED_STRING;
    head.kind = TokenKind::Invalid;
    lexed_.tokens.resize(outermost_.token + 1);
    lexed_.comments.resize(outermost_.comments);
    modeStack.resize(outermost_.modes);
    mode = DEFAULT_MODE;
    depth_ = outermost_.depth;
    openStrings_ = 0;
    stream_.setLimit(text_.size());
  }

  Token place(size_t begin, size_t end) {
    while (begin > lineEnd_) {
      ++line_;
      startLine(lineEnd_ + (text_.substr(lineEnd_, 2) == "\r\n" ? 2 : 1));
    }
    return {.text = text_.substr(begin, end - begin),
            .begin = static_cast<uint32_t>(begin),
            .line = line_,
            .indent = indent_,
            .startsLine = lexed_.tokens.empty() || lexed_.tokens.back().line != line_,
            .inString = openStrings_ > 0};
  }

  void startLine(size_t start) {
    constexpr uint16_t kTabWidth = 4;
    indent_ = 0;
    for (lineEnd_ = start; lineEnd_ < text_.size() && (text_[lineEnd_] == ' ' || text_[lineEnd_] == '\t'); ++lineEnd_) {
      indent_ += text_[lineEnd_] == '\t' ? kTabWidth : 1;
    }
    while (lineEnd_ < text_.size() && text_[lineEnd_] != '\n' && text_[lineEnd_] != '\r') ++lineEnd_;
  }

  /// How things stood at the outermost open string's quote.
  struct StringStart {
    size_t token = 0;
    size_t comments = 0;
    size_t modes = 0;
    uint32_t depth = 0;
  };

  Utf8Stream& stream_;
  std::string_view text_;
  /// The lexer owns it.
  CachingSimulator* simulator_;
  Lexed lexed_;
  uint32_t line_ = 0;
  uint16_t indent_ = 0;
  size_t lineEnd_ = 0;
  uint32_t depth_ = 0;
  uint32_t openStrings_ = 0;
  StringStart outermost_;
};

}  // namespace

const Token* Lexed::unclosedComment() const {
  if (comments.empty()) return nullptr;
  const std::string_view text = comments.back().text;
  return text.starts_with("/*") && !text.substr(2).ends_with("*/") ? &comments.back() : nullptr;
}

Lexed tokenize(std::string_view text, size_t from) {
  Utf8Stream stream(text);
  return Tokenizer(stream, text).run(from);
}

Token repairBrace(const Token& previous, bool opens) {
  return {.text = opens ? "{" : "}",
          .begin = previous.end(),
          .line = previous.line,
          .indent = previous.indent,
          .type = static_cast<uint8_t>(opens ? PbmlLexer::OPEN_BRACE : PbmlLexer::CLOSE_BRACE),
          .kind = TokenKind::Symbol,
          .isRepair = true};
}

std::string_view nameOfTokenType(size_t type) {
  // Older ANTLR runtimes give each name as a temporary string, so the names are kept here.
  static const std::vector<std::string> kNames = [] {
    Utf8Stream nothing({});
    const PbmlLexer lexer(&nothing);
    const antlr4::dfa::Vocabulary& vocabulary = lexer.getVocabulary();
    std::vector<std::string> names;
    for (size_t each = 0; each <= vocabulary.getMaxTokenType(); ++each) {
      const std::string quoted(vocabulary.getLiteralName(each));
      names.push_back(quoted.empty() ? std::string(vocabulary.getSymbolicName(each))
                                     : quoted.substr(1, quoted.size() - 2));
    }
    return names;
  }();
  return kNames.at(type);
}

std::vector<std::string_view> reservedWords() {
  std::vector<std::string_view> words;
  for (size_t type = PbmlLexer::AS; type <= PbmlLexer::WORLD; ++type) words.push_back(nameOfTokenType(type));
  return words;
}

}  // namespace pbml::syntax
