#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// All that `pbml` knows of the web module. No exception passes through it.

namespace pbml::web {

struct Request {
  /// A `HEAD` comes as `GET`.
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::string authorization;
  std::string body = {};
};

struct Response {
  int status = 200;
  std::string contentType;
  std::string body;
};

/// The means to answer one request, at any later time and from any thread. It holds a connection but no thread, and
/// has no deadline. One that is destroyed unsent answers with `Site::refusal(503)`.
class Reply {
 public:
  virtual ~Reply() = default;

  /// Returns at once. Only the first call counts.
  virtual void send(Response response) = 0;
  /// False once the reply is sent, or the client has closed its side. Whoever keeps replies for long drops these.
  virtual bool isAwaited() const = 0;
};

/// Called on the server's one thread, so none of these may wait.
class Site {
 public:
  virtual ~Site() = default;

  /// Sees a request before its body is read. Returns the response, or nothing to have `answer` called.
  virtual std::optional<Response> screen(const Request& request) = 0;
  virtual void answer(Request request, std::unique_ptr<Reply> reply) = 0;
  /// For a request that the server itself refuses.
  virtual Response refusal(int status) = 0;
};

struct ServerOptions {
  std::string address;
  /// 0 for any that is free.
  int port = 0;
  size_t maxBodyBytes = 0;
  /// Sent with every response.
  std::vector<std::pair<std::string, std::string>> headers = {};
};

/// Serves on a thread of its own. Its destructor waits for the responses that are under way, so every `Reply` must be
/// sent or destroyed first.
class Server {
 public:
  virtual ~Server() = default;

  virtual int port() const = 0;
};

struct WebModule {
  static constexpr std::string_view kName = "web";
  static constexpr const char* kSymbol = "pbmlWebModule";

  std::string_view release;
  /// Null, with the cause in `failure`, if the port cannot be had.
  std::unique_ptr<Server> (*serve)(const ServerOptions& options, Site& site, std::string& failure);
  /// HTML in the Markdown comes out as text.
  std::string (*markdownToHtml)(std::string_view markdown);
};

}  // namespace pbml::web
