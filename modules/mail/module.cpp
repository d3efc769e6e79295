#include <mutex>

#include "core/version.hpp"
#include "modules/mail/functions.hpp"

namespace pbml::mail {

void startGmime() {
  static std::once_flag started;
  std::call_once(started, g_mime_init);
}

std::string bytesIn(GMimeStream* stream) {
  const GByteArray* array = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
  return {array->data, array->data + array->len};
}

extern "C" const MailModule pbmlMailModule{kVersion, parseMessage, composeMessage, htmlToText};

}  // namespace pbml::mail
