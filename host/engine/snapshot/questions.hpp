#pragma once

#include <optional>

#include "host/engine/snapshot/losses.hpp"
#include "host/engine/snapshot/object_index.hpp"
#include "host/engine/snapshot/records.hpp"
#include "vm/link/image.hpp"
#include "vm/world/questions.hpp"

namespace pbml::snapshot {

QuestionRecord recordQuestion(const vm::World& world, const vm::Question& question);

/// Nothing if its object is gone, or if the rules no longer have such a question, which is a loss.
std::optional<vm::Question> resolveQuestion(const QuestionRecord& record, const vm::Image& image,
                                            const vm::World& world, const ObjectIndex& objects, Losses& losses);

}  // namespace pbml::snapshot
