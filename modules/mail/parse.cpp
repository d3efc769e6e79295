#include "modules/mail/functions.hpp"

namespace pbml::mail {
namespace {

bool equalsIgnoringCase(const char* text, const char* word) {
  return text != nullptr && g_ascii_strcasecmp(text, word) == 0;
}

bool hasType(GMimeObject* object, const char* type, const char* subtype) {
  return g_mime_content_type_is_type(g_mime_object_get_content_type(object), type, subtype) != 0;
}

bool hasParameter(GMimeObject* object, const char* name, const char* value) {
  return equalsIgnoringCase(g_mime_object_get_content_type_parameter(object, name), value);
}

/// Mail that says it is ASCII or UTF-8 often is not, so those are left to a reader that can guess.
std::string toUtf8(std::string bytes, const char* charset) {
  if (charset == nullptr || equalsIgnoringCase(charset, "us-ascii") || equalsIgnoringCase(charset, "utf-8"))
    return bytes;
  // As in browsers, since this label is put on curly quotes.
  const char* name = equalsIgnoringCase(charset, "iso-8859-1") ? "windows-1252" : g_mime_charset_iconv_name(charset);
  gsize size = 0;
  gchar* text = g_convert(bytes.data(), static_cast<gssize>(bytes.size()), "UTF-8", name, nullptr, &size, nullptr);
  if (text != nullptr) bytes.assign(text, size);
  g_free(text);
  return bytes;
}

void addPart(GMimePart* part, std::vector<TextPart>& parts) {
  GMimeObject* object = GMIME_OBJECT(part);
  GMimeDataWrapper* content = g_mime_part_get_content(part);
  const bool isHtml = hasType(object, "text", "html");
  const bool isUnknown = hasType(object, "application", "octet-stream");
  if (content == nullptr || !(isHtml || isUnknown || hasType(object, "text", "plain"))) return;
  const Owned<GMimeStream> decoded(g_mime_stream_mem_new());
  g_mime_data_wrapper_write_to_stream(content, decoded.get());
  parts.push_back({toUtf8(bytesIn(decoded.get()), g_mime_object_get_content_type_parameter(object, "charset")), isHtml,
                   isUnknown || g_mime_part_is_attachment(part) != 0 || g_mime_part_get_filename(part) != nullptr,
                   hasParameter(object, "format", "flowed"), hasParameter(object, "delsp", "yes")});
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
  return address == nullptr ? "" : address;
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
  const char* automatic = g_mime_object_get_header(GMIME_OBJECT(parsed.get()), "Auto-Submitted");
  received.isAutomatic = equalsIgnoringCase(automatic, "auto-replied") || hasType(body, "multipart", "report");
  addParts(body, received.parts);
  return received;
}

}  // namespace pbml::mail
