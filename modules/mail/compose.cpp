#include "modules/mail/functions.hpp"

namespace pbml::mail {
namespace {

Owned<GMimeTextPart> textPart(const char* subtype, const std::string& text, GMimeContentEncoding encoding) {
  Owned<GMimeTextPart> part(g_mime_text_part_new_with_subtype(subtype));
  const Owned<GMimeStream> stream(g_mime_stream_mem_new_with_buffer(text.data(), text.size()));
  const Owned<GMimeDataWrapper> content(
      g_mime_data_wrapper_new_with_stream(stream.get(), GMIME_CONTENT_ENCODING_DEFAULT));
  g_mime_part_set_content(GMIME_PART(part.get()), content.get());
  g_mime_part_set_content_encoding(GMIME_PART(part.get()), encoding);
  g_mime_text_part_set_charset(part.get(), "utf-8");
  return part;
}

void setHeaders(GMimeMessage* message, const Draft& draft) {
  g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_FROM, nullptr, draft.from.c_str());
  const Owned<InternetAddress> recipient(
      draft.to.empty() ? internet_address_group_new(draft.recipientName.c_str())
                       : internet_address_mailbox_new(draft.recipientName.c_str(), draft.to.c_str()));
  internet_address_set_charset(recipient.get(), "utf-8");
  internet_address_list_add(g_mime_message_get_to(message), recipient.get());
  g_mime_message_set_subject(message, draft.subject.c_str(), "utf-8");

  GDateTime* now = g_date_time_new_now_utc();
  g_mime_message_set_date(message, now);
  g_date_time_unref(now);
  char* id = g_mime_utils_generate_message_id(draft.from.substr(draft.from.find('@') + 1).c_str());
  g_mime_message_set_message_id(message, id);
  g_free(id);
  // Keeps out-of-office replies away.
  g_mime_object_set_header(GMIME_OBJECT(message), "Auto-Submitted", draft.isAnswer ? "auto-replied" : "auto-generated",
                           nullptr);
  if (draft.answeredId.empty()) return;
  for (const char* header : {"In-Reply-To", "References"}) {
    g_mime_object_set_header(GMIME_OBJECT(message), header, ('<' + draft.answeredId + '>').c_str(), nullptr);
  }
}

}  // namespace

std::string composeMessage(const Draft& draft) {
  startGmime();
  const Owned<GMimeMessage> message(g_mime_message_new(TRUE));
  setHeaders(message.get(), draft);

  // The page is attached, because mail programs show no SVG in a message's body.
  const Owned<GMimeTextPart> text = textPart("plain", draft.text, GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
  const Owned<GMimeTextPart> page = textPart("html", draft.html, GMIME_CONTENT_ENCODING_BASE64);
  g_mime_part_set_filename(GMIME_PART(page.get()), draft.htmlFileName.c_str());
  const Owned<GMimeMultipart> body(g_mime_multipart_new_with_subtype("mixed"));
  g_mime_multipart_add(body.get(), GMIME_OBJECT(text.get()));
  g_mime_multipart_add(body.get(), GMIME_OBJECT(page.get()));
  g_mime_message_set_mime_part(message.get(), draft.html.empty() ? GMIME_OBJECT(text.get()) : GMIME_OBJECT(body.get()));

  const Owned<GMimeStream> out(g_mime_stream_mem_new());
  g_mime_object_write_to_stream(GMIME_OBJECT(message.get()), nullptr, out.get());
  return bytesIn(out.get());
}

}  // namespace pbml::mail
