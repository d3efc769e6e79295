#pragma once

#include <gmime/gmime.h>

#include <memory>

#include "modules/mail/interface.hpp"

namespace pbml::mail {

// See `MailModule`.
std::optional<Received> parseMessage(std::string_view message);
std::string composeMessage(const Draft& draft);
std::string htmlToText(std::string_view html);

struct Unref {
  void operator()(void* object) const { g_object_unref(object); }
};
template <typename Object>
using Owned = std::unique_ptr<Object, Unref>;

/// Starts GMime, once.
void startGmime();
/// Of a stream in memory.
std::string bytesIn(GMimeStream* stream);

}  // namespace pbml::mail
