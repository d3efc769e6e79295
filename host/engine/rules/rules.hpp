#pragma once

#include <memory>

#include <mutex>
#include "core/program/program.hpp"
#include "host/engine/rules/vocabulary.hpp"
#include "vm/link/image.hpp"

namespace pbml::host {

struct RulesOptions {
  bool optimize = true;
  /// Needed by games that have a `vm::Observer`.
  bool observable = false;
  /// For computing constants.
  vm::Limits limits = {};
  /// The world's options that do not take their defaults.
  vm::OptionValues values = {};
  vm::Compiling compiling = vm::Compiling::WhatIsHot;
  /// See `vm::ImageOptions`.
  bool steppable = false;
};

/// A program made ready to be played. It never changes, and may serve many games on many threads.
class Rules {
 public:
  /// Throws `vm::Fault` if computing a constant fails, and `vm::BadOption`.
  explicit Rules(std::shared_ptr<const Program> program, const RulesOptions& options = {});

  const Program& program() const { return image_.program(); }
  const vm::Image& image() const { return image_; }
  /// That of `viewProgramOf`, which is made when it is first needed.
  const vm::Image& viewImage() const;
  const Vocabulary& vocabulary() const { return vocabulary_; }
  bool hasBot() const { return vocabulary_.hook(Hook::BotOrders) != nullptr; }

 private:
  vm::Image image_;
  Vocabulary vocabulary_;
  vm::ImageOptions optionsOfViews_;
  mutable std::once_flag viewsAreLoaded_;
  mutable std::unique_ptr<const vm::Image> viewImage_;
};

}  // namespace pbml::host
