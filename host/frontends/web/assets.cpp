#include "host/frontends/web/assets.hpp"

#include "embedded/web_assets.hpp"
#include "host/html/page.hpp"

namespace pbml::web {
namespace {

Response assetResponse(std::string_view name, std::string_view content) {
  std::string type = "text/html";
  if (name.ends_with(".css")) type = "text/css";
  if (name.ends_with(".js")) type = "text/javascript";
  if (name.ends_with(".svg")) type = "image/svg+xml";
  return {200, type + "; charset=utf-8", std::string(content)};
}

}  // namespace

std::optional<Response> assetAt(std::string_view path) {
  if (path == "/") path = "/index.html";
  if (path == "/report.css") return assetResponse(path, html::styleSheet());
  return assetAmong(embedded::webAssets(), path);
}

std::optional<Response> assetAmong(std::span<const EmbeddedFile> files, std::string_view path) {
  for (const EmbeddedFile& file : files) {
    if (path.starts_with('/') && path.substr(1) == file.path) return assetResponse(path, file.content);
  }
  return std::nullopt;
}

}  // namespace pbml::web
