#pragma once

#include <string>
#include <string_view>

namespace pbml::mail {

/// Joins the lines that a mail program has broken (RFC 3676).
std::string unflow(std::string_view text, bool deletesSpace);

/// What the sender wrote, without quotations, signature, or the message that they answer. Lines keep their numbers.
/// If orders are typed into a quoted template, its header, `turn` and `end` count as written too.
/// `subject` is that of the message, which a copy of the one that it answers repeats.
std::string ownWords(std::string_view text, std::string_view subject);

}  // namespace pbml::mail
