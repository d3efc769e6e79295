#include "compiler/ide/format/document.hpp"

#include <utility>

#include "core/text/terminal_text.hpp"

namespace pbml::ide {
namespace {

/// Too wide for any line.
constexpr size_t kEndlessWidth = size_t{1} << 20U;

}  // namespace

void Document::text(std::string_view text) {
  items_.push_back({.kind = Item::Kind::Text, .text = text, .width = displayWidth(text)});
}

void Document::weightless(std::string_view text) { items_.push_back({.kind = Item::Kind::Text, .text = text}); }

void Document::lineBreak(Break kind) {
  const size_t width = kind == Break::OrSpace ? 1 : 0;
  items_.push_back(
      {.kind = Item::Kind::Line, .lineBreak = kind, .width = kind == Break::Always ? kEndlessWidth : width});
}

void Document::indent(int columns) { items_.push_back({.kind = Item::Kind::Indent, .indent = columns}); }

void Document::beginGroup(Wrap wrap) { items_.push_back({.kind = Item::Kind::Begin, .wrap = wrap}); }

void Document::endGroup() { items_.push_back({.kind = Item::Kind::End}); }

class Document::Renderer {
 public:
  Renderer(const std::vector<Item>& items, size_t columns) : items_(items), columns_(columns), needed_(items.size()) {}

  std::string run() && {
    measure();
    for (size_t i = 0; i < items_.size(); ++i) {
      const Item& item = items_[i];
      switch (item.kind) {
        case Item::Kind::Text: write(item.text, item.width); break;
        case Item::Kind::Line: breakOrNot(i); break;
        case Item::Kind::Indent: indent_ += item.indent; break;
        case Item::Kind::Begin: groups_.push_back({item.wrap, groups_.back().isFlat || fits(i)}); break;
        case Item::Kind::End: groups_.pop_back(); break;
      }
    }
    return std::move(output_);
  }

 private:
  struct Group {
    Wrap wrap;
    bool isFlat;
  };

  /// Works out the room that each group needs up to the first break behind it, and each break up to the next one of
  /// its group. Going backward, places are counted as the width from there to the end.
  void measure() {
    struct Stops {
      size_t behindGroup = 0;
      size_t nextInGroup = 0;
    };
    std::vector<Stops> open(1);
    size_t place = 0;
    size_t nextBreak = 0;
    for (size_t i = items_.size(); i-- > 0;) {
      place += items_[i].width;
      if (items_[i].kind == Item::Kind::End) {
        open.push_back({nextBreak, nextBreak});
      } else if (items_[i].kind == Item::Kind::Begin) {
        needed_[i] = place - open.back().behindGroup;
        open.pop_back();
      } else if (items_[i].kind == Item::Kind::Line) {
        needed_[i] = place - open.back().nextInGroup;
        nextBreak = open.back().nextInGroup = place;
      }
    }
  }

  size_t column() const { return atLineStart_ ? static_cast<size_t>(indent_) : column_; }
  bool fits(size_t item) const { return column() + needed_[item] <= columns_; }

  void breakOrNot(size_t index) {
    const Item& item = items_[index];
    const Group& group = groups_.back();
    if (item.lineBreak == Break::Always || (!group.isFlat && (group.wrap == Wrap::All || !fits(index)))) {
      output_ += '\n';
      atLineStart_ = true;
    } else if (item.lineBreak == Break::OrSpace) {
      write(" ", 1);
    }
  }

  void write(std::string_view text, size_t width) {
    column_ = column() + width;
    if (std::exchange(atLineStart_, false)) output_.append(static_cast<size_t>(indent_), ' ');
    output_ += text;
  }

  const std::vector<Item>& items_;
  size_t columns_;
  std::vector<size_t> needed_;
  std::vector<Group> groups_{{Wrap::All, false}};
  std::string output_;
  int indent_ = 0;
  size_t column_ = 0;
  bool atLineStart_ = true;
};

std::string Document::render(size_t columns) const { return Renderer(items_, columns).run(); }

}  // namespace pbml::ide
