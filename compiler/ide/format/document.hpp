#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pbml::ide {

/// A place where a line may end, and what stands there if it does not.
enum class Break : uint8_t { OrNothing, OrSpace, Always };

/// Which of a group's breaks are taken when it does not fit on its line.
enum class Wrap : uint8_t { All, AsNeeded };

/// Text with the places where it may be broken into lines, after Oppen's "Prettyprinting". Rendering is linear.
class Document {
 public:
  /// The text must outlive the document.
  void text(std::string_view text);
  /// Text that never makes a line too long, such as a comment at its end.
  void weightless(std::string_view text);
  void lineBreak(Break kind);
  /// Changes the indentation of the lines that follow.
  void indent(int columns);
  /// A group stays on one line if it fits and holds no `Break::Always`.
  void beginGroup(Wrap wrap);
  void endGroup();

  std::string render(size_t columns) const;

 private:
  class Renderer;

  struct Item {
    enum class Kind : uint8_t { Text, Line, Indent, Begin, End };

    Kind kind;
    Break lineBreak = Break::Always;
    Wrap wrap = Wrap::All;
    int indent = 0;
    std::string_view text = {};
    /// On a line that nothing breaks.
    size_t width = 0;
  };

  std::vector<Item> items_;
};

}  // namespace pbml::ide
