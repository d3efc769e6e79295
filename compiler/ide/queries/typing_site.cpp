#include "compiler/ide/queries/typing_site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace pbml::ide {
namespace {

using syntax::TokenKind;

bool opensHole(const syntax::Token& token) {
  return token.kind == TokenKind::StringHead || token.kind == TokenKind::StringMiddle;
}

}  // namespace

TypingSite::TypingSite(const Cursor& cursor)
    : cursor_(cursor),
      lexed_(syntax::tokenize(cursor.analysis->source(cursor.file).text())),
      typed_{cursor.file, cursor.offset, cursor.offset} {
  const uint32_t offset = cursor.offset;
  word_ = static_cast<size_t>(std::ranges::lower_bound(lexed_.tokens, offset, {}, &syntax::Token::begin) -
                              lexed_.tokens.begin());
  const syntax::Token& last = before(1);
  if (word_ > 0 && last.isWord() && offset <= last.end()) {
    typed_.begin = last.begin;
    --word_;
  } else if (word_ > 0) {
    const bool runsOn = last.kind == TokenKind::Number || last.kind == TokenKind::Invalid;
    inert_ = offset < last.end() || (offset == last.end() && runsOn);
  }
  inert_ = inert_ || std::ranges::any_of(lexed_.comments, [&](const syntax::Token& comment) {
             return comment.begin < offset && offset < comment.end() + (comment.text.starts_with("//") ? 1 : 0);
           });
  findBrackets();
}

const syntax::Token& TypingSite::before(size_t distance) const {
  return distance <= word_ ? lexed_.tokens[word_ - distance] : lexed_.tokens.back();
}

/// Whether a `{` starts the values of a struct, a device or a `new`, and not a block.
bool TypingSite::opensValues(size_t brace) const {
  if (brace < 2 || lexed_.tokens[brace - 1].kind != TokenKind::Name) return false;
  const syntax::Token& lead = lexed_.tokens[brace - 2];
  if (brace > 2 && lexed_.tokens[brace - 3].is("device")) return true;
  return opensHole(lead) || lead.isAny({"new", "=", "(", "[", ":", "?", "to", "add", "return", "==", "!="}) ||
         (lead.is(",") && brace > 2 && lexed_.tokens[brace - 3].is("}"));
}

void TypingSite::findBrackets() {
  size_t closed = 0;
  for (size_t i = word_; i-- > 0;) {
    const syntax::Token& token = lexed_.tokens[i];
    if (token.is(";") || (token.opensBraces() && !opensValues(i))) break;
    if (token.isAny({")", "]", "}"})) ++closed;
    if (!token.isAny({"(", "[", "{"}) && !opensHole(token)) continue;
    if (closed == 0) brackets_.push_back(i);
    closed -= closed > 0 ? 1 : 0;
  }
}

std::vector<std::string> TypingSite::attempts() const {
  const std::string_view text = cursor_.analysis->source(cursor_.file).text();
  const std::string head = fmt::format("{}x", text.substr(0, cursor_.offset));
  const std::string_view rest = text.substr(cursor_.offset);
  const size_t lineEnd = std::min(rest.find_first_of("\r\n"), rest.size());
  std::string closers;
  for (const size_t bracket : brackets_) {
    const syntax::Token& open = lexed_.tokens[bracket];
    if (opensHole(open)) {
      closers += "}\"";
    } else {
      closers += std::string_view(")]}").at(std::string_view("([{").find(open.text));
    }
  }
  // Text that goes on right behind the cursor is more likely to belong to the statement than the next line is.
  std::vector<std::string> texts;
  if (rest.find_first_not_of(" \t") < lineEnd) {
    texts.push_back(head + std::string(rest));
    texts.push_back(fmt::format("{}{};{}", head, rest.substr(0, lineEnd), rest.substr(lineEnd)));
  }
  for (const char* ending : {";", " to x;", " from x;", " {}"})
    texts.push_back(fmt::format("{}(){}{}{}", head, closers, ending, rest));
  return texts;
}

bool TypingSite::reachesWord(const ast::File& tree) const {
  const bool unused = std::ranges::any_of(tree.statements, [&](const ast::Stmt& statement) {
    return statement.is<ast::BrokenStatement>() && statement.span.begin < typed_.begin &&
           typed_.begin < statement.span.end;
  });
  return !unused && std::ranges::any_of(tree.expressions, [&](const ast::Expr& expression) {
    const auto* access = expression.as<ast::Access>();
    const auto* scoped = expression.as<ast::Scoped>();
    return (access != nullptr && access->name.span.begin == typed_.begin) ||
           (scoped != nullptr && scoped->name.span.begin == typed_.begin);
  });
}

std::shared_ptr<const Analysis> TypingSite::finishStatement() const {
  const Analysis& analysis = *cursor_.analysis;
  if (reachesWord(*analysis.tree(cursor_.file))) return cursor_.analysis;
  for (const std::string& text : attempts()) {
    std::shared_ptr<const Analysis> trial = analyseWith(analysis, {{analysis.source(cursor_.file).path(), text}});
    if (reachesWord(*trial->tree(cursor_.file))) return trial;
  }
  return nullptr;
}

}  // namespace pbml::ide
