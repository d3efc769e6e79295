#include <algorithm>
#include <array>
#include "modules/mail/functions.hpp"

namespace pbml::mail {
namespace {

std::string textOf(const char* text) { return text == nullptr ? "" : text; }

bool equalsIgnoringCase(const char* text, const char* word) {
  return text != nullptr && g_ascii_strcasecmp(text, word) == 0;
}

bool hasType(GMimeObject* object, const char* type, const char* subtype) {
  return g_mime_content_type_is_type(g_mime_object_get_content_type(object), type, subtype) != 0;
}

bool hasParameter(GMimeObject* object, const char* name, const char* value) {
  return equalsIgnoringCase(g_mime_object_get_content_type_parameter(object, name), value);
}

/// Mail programs put these labels on text in a larger character set, so it is read as browsers do.
constexpr std::array<std::pair<const char*, const char*>, 14> kWiderCharsets = {{{"iso-8859-1", "WINDOWS-1252"},
                                                                                 {"iso-8859-9", "WINDOWS-1254"},
                                                                                 {"tis-620", "WINDOWS-874"},
                                                                                 {"shift_jis", "CP932"},
                                                                                 {"shift-jis", "CP932"},
                                                                                 {"x-sjis", "CP932"},
                                                                                 {"euc-jp", "EUC-JP-MS"},
                                                                                 {"ks_c_5601-1987", "CP949"},
                                                                                 {"euc-kr", "CP949"},
                                                                                 {"gb2312", "GB18030"},
                                                                                 {"gbk", "GB18030"},
                                                                                 {"x-gbk", "GB18030"},
                                                                                 {"big5", "BIG5-HKSCS"},
                                                                                 {"iso-8859-8-i", "ISO-8859-8"}}};

/// Mail that says it is ASCII or UTF-8 often is not, so those are left to the reader of files.
void convertToUtf8(TextPart& part, const char* charset) {
  if (charset == nullptr || equalsIgnoringCase(charset, "us-ascii") || equalsIgnoringCase(charset, "utf-8")) return;
  const auto* const wider =
      std::ranges::find_if(kWiderCharsets, [&](const auto& names) { return equalsIgnoringCase(charset, names.first); });
  const char* name = wider == kWiderCharsets.end() ? g_mime_charset_iconv_name(charset) : wider->second;
  gsize size = 0;
  GError* error = nullptr;
  gchar* text =
      g_convert(part.bytes.data(), static_cast<gssize>(part.bytes.size()), "UTF-8", name, nullptr, &size, &error);
  if (text != nullptr) {
    part.bytes.assign(text, size);
  } else if (error->code != G_CONVERT_ERROR_NO_CONVERSION && g_ascii_strncasecmp(charset, "x-", 2) != 0 &&
             g_utf8_validate(part.bytes.data(), static_cast<gssize>(part.bytes.size()), nullptr) == 0) {
    part.failedCharset = charset;
  }
  g_free(text);
  g_clear_error(&error);
}

void addPart(GMimePart* part, std::vector<TextPart>& parts) {
  GMimeObject* object = GMIME_OBJECT(part);
  GMimeDataWrapper* content = g_mime_part_get_content(part);
  const bool isHtml = hasType(object, "text", "html");
  const bool isUnknown = hasType(object, "application", "octet-stream");
  if (content == nullptr || !(isHtml || isUnknown || hasType(object, "text", "plain"))) return;
  const Owned<GMimeStream> decoded(g_mime_stream_mem_new());
  g_mime_data_wrapper_write_to_stream(content, decoded.get());
  parts.push_back({bytesIn(decoded.get()), isHtml,
                   isUnknown || g_mime_part_is_attachment(part) != 0 || g_mime_part_get_filename(part) != nullptr,
                   hasParameter(object, "format", "flowed"), hasParameter(object, "delsp", "yes")});
  convertToUtf8(parts.back(), g_mime_object_get_content_type_parameter(object, "charset"));
}

void addParts(GMimeObject* object, std::vector<TextPart>& parts) {
  if (GMIME_IS_PART(object)) addPart(GMIME_PART(object), parts);
  if (!GMIME_IS_MULTIPART(object)) return;
  GMimeMultipart* multipart = GMIME_MULTIPART(object);
  for (int index = 0; index < g_mime_multipart_get_count(multipart); ++index) {
    addParts(g_mime_multipart_get_part(multipart, index), parts);
  }
}

std::string firstAddressIn(InternetAddressList* list) {
  InternetAddress* first =
      internet_address_list_length(list) > 0 ? internet_address_list_get_address(list, 0) : nullptr;
  if (!INTERNET_ADDRESS_IS_MAILBOX(first)) return {};
  const char* address = internet_address_mailbox_get_idn_addr(INTERNET_ADDRESS_MAILBOX(first));
  return textOf(address);
}

/// The first word of a header in lower case, without comments or parameters. Nothing if there is no such header.
std::optional<std::string> keywordIn(GMimeMessage* message, const char* header) {
  const char* value = g_mime_object_get_header(GMIME_OBJECT(message), header);
  if (value == nullptr) return std::nullopt;
  std::string word;
  int depth = 0;
  for (const char letter : textOf(value)) {
    if (letter == ';' && depth == 0) break;
    if (letter == '(') ++depth;
    if (depth == 0 && g_ascii_isspace(letter) == 0) word += g_ascii_tolower(letter);
    if (letter == ')') --depth;
  }
  return word;
}

/// These are the signs of RFC 3834, and those that older programs give.
bool isAutomatic(GMimeMessage* message) {
  const std::optional<std::string> precedence = keywordIn(message, "Precedence");
  const std::string sender = firstAddressIn(g_mime_message_get_from(message));
  return keywordIn(message, "Auto-Submitted").value_or("no") != "no" || keywordIn(message, "Return-Path") == "<>" ||
         precedence == "bulk" || precedence == "junk" || precedence == "auto_reply" ||
         keywordIn(message, "X-Autoreply").has_value() ||
         equalsIgnoringCase(sender.substr(0, sender.find('@')).c_str(), "mailer-daemon");
}

}  // namespace

std::optional<Received> parseMessage(std::string_view message) {
  startGmime();
  const Owned<GMimeStream> stream(g_mime_stream_mem_new_with_buffer(message.data(), message.size()));
  const Owned<GMimeParser> parser(g_mime_parser_new_with_stream(stream.get()));
  const Owned<GMimeMessage> parsed(g_mime_parser_construct_message(parser.get(), nullptr));
  GMimeObject* body = parsed ? g_mime_message_get_mime_part(parsed.get()) : nullptr;
  if (body == nullptr) return std::nullopt;

  Received received;
  received.replyAddress = firstAddressIn(g_mime_message_get_reply_to(parsed.get()));
  if (received.replyAddress.empty()) received.replyAddress = firstAddressIn(g_mime_message_get_from(parsed.get()));
  received.subject = textOf(g_mime_message_get_subject(parsed.get()));
  received.id = textOf(g_mime_message_get_message_id(parsed.get()));
  received.isAutomatic = isAutomatic(parsed.get()) || hasType(body, "multipart", "report");
  received.isFromList =
      keywordIn(parsed.get(), "List-Id").has_value() || keywordIn(parsed.get(), "Precedence") == "list";
  addParts(body, received.parts);
  return received;
}

}  // namespace pbml::mail
