#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// All that `pbml` knows of the mail module. No exception passes through it.

namespace pbml::mail {

struct TextPart {
  /// In UTF-8, if the part names a charset that is known; else as they came.
  std::string bytes;
  bool isHtml = false;
  bool isAttachment = false;
  /// `format=flowed` and `delsp=yes` of RFC 3676.
  bool isFlowed = false;
  bool deletesSpace = false;
};

struct Received {
  /// Its `Reply-To`, else its `From`; or empty.
  std::string replyAddress;
  /// A bounce or an out-of-office reply.
  bool isAutomatic = false;
  /// In order, without those of forwarded messages.
  std::vector<TextPart> parts;
};

struct Draft {
  std::string from;
  /// If it is empty, the message names `recipientName` but has no recipient.
  std::string to;
  std::string recipientName;
  std::string subject;
  std::string text;
  std::string html;
  std::string htmlFileName;
};

struct MailModule {
  static constexpr std::string_view kName = "mail";
  static constexpr const char* kSymbol = "pbmlMailModule";

  std::string_view release;
  std::optional<Received> (*parse)(std::string_view message);
  std::string (*compose)(const Draft& draft);
  /// The lines that a reader of this UTF-8 would see, with `>` before those that are quoted.
  std::string (*htmlToText)(std::string_view html);
};

}  // namespace pbml::mail
