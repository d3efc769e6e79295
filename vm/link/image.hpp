#pragma once

#include <memory>
#include <span>

#include "core/program/program.hpp"
#include "vm/limits.hpp"
#include "vm/link/layout.hpp"
#include "vm/link/option_values.hpp"

namespace pbml::vm {

struct NativeCall;
struct Linked;
using NativeFunction = Slot (*)(const NativeCall&);

/// What is compiled to machine code, where that is possible. The result never depends on it.
enum class Compiling : uint8_t {
  Nothing,
  WhatIsHot,
  // These two are for testing the VM.
  Everything,
  /// Each routine begins in the interpreter, and leaves it at its first loop pass.
  EveryLoop
};

struct ImageOptions {
  /// The implementations of the library table's rows, in its order: `stdlib::natives()`.
  std::span<const NativeFunction> natives;
  /// Whether to fuse instructions and take other short cuts. The result never depends on it.
  bool optimize = true;
  /// Whether the code tells an `Observer` of each write.
  bool observable = false;
  /// For computing constants.
  Limits limits = {};
  /// The options that do not take their defaults.
  OptionValues values = {};
  Compiling compiling = Compiling::WhatIsHot;
  /// Whether it also tells the observer of each call.
  bool steppable = false;
  /// Stops once the constants are computed, to find whether that fails. No game can run on such an image.
  bool constantsOnly = false;
};

/// A program made ready to run: its constants computed, its objects laid out and its code threaded. It never changes.
class Image {
 public:
  /// Throws `Fault` if computing a constant fails, and `BadOption`.
  Image(std::shared_ptr<const Program> program, const ImageOptions& options);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  const Program& program() const;
  const Layout& layout() const;
  /// Cells among these live as long as the image.
  Slot constant(ConstantId constant) const;
  /// Those of all the program's options, the defaults too.
  OptionValues optionValues() const;
  Slot zeroValue(TypeId type) const;

  /// For the VM's own parts.
  const Linked& linked() const { return *linked_; }

 private:
  std::unique_ptr<Linked> linked_;
};

}  // namespace pbml::vm
