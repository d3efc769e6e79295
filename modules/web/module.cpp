#include <md4c-html.h>

#include "core/version.hpp"
#include "modules/web/listener.hpp"

namespace pbml::web {
namespace {

std::string markdownToHtml(std::string_view markdown) {
  std::string html;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(text, size);
  };
  md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), append, &html, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
  return html;
}

}  // namespace

extern "C" const WebModule pbmlWebModule{kVersion, startListener, markdownToHtml};

}  // namespace pbml::web
