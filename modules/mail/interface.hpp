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
  /// The charset that it names, if its bytes could not be read in that; or empty.
  std::string failedCharset = {};
};

struct Received {
  /// Its `Reply-To`, else its `From`; or empty.
  std::string replyAddress;
  std::string subject;
  /// Without its angle brackets; or empty.
  std::string id;
  /// A program sent it: it is a bounce, an out-of-office reply, an acknowledgement, or one of our own reports.
  bool isAutomatic = false;
  /// It came through a mailing list, all of whose readers might get an answer.
  bool isFromList = false;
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
  /// It is attached, unless it is empty.
  std::string html = {};
  std::string htmlFileName = {};
  /// An answer says so, and names the message that it answers if that has an id.
  bool isAnswer = false;
  std::string answeredId = {};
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
