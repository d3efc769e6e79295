#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/sema/tables/sheet.hpp"

namespace pbml::sema {

/// A cell that can be read, but perhaps not as its author meant.
struct Doubt {
  const SheetRow* row;
  size_t column;
  std::string problem;
  std::string advice;
};

/// At most one each for the encoding, the quotes and the last row. `text` is what the sheet was split from, and
/// `firstFallback` is that of its `DecodedText`.
std::vector<Doubt> doubtsAbout(const Sheet& sheet, std::string_view text, std::optional<size_t> firstFallback);

/// Finds the decimal marks that could mean something else. One number may be settled by another: `0,5` shows that
/// `1,200` is a fraction.
class DecimalMarks {
 public:
  explicit DecimalMarks(char separator) : separator_(separator) {}

  /// `number` has been read as a float.
  void note(const SheetRow& row, size_t column, std::string_view number);
  /// At most one for each column.
  std::vector<Doubt> doubts() const;

 private:
  struct Sighting {
    const SheetRow* row = nullptr;
    std::string number;
  };
  /// Each holds the first number of its kind.
  struct Column {
    Sighting point;
    Sighting comma;
    /// One that could be a whole number in groups of three digits.
    Sighting grouped;
  };

  char separator_;
  std::map<size_t, Column> columns_;
  /// The marks that some number shows to be decimal.
  std::string certain_;
};

}  // namespace pbml::sema
