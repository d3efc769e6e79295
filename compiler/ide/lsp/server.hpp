#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ide/lsp/session.hpp"

namespace pbml::lsp {

/// The language server, as in version 3.17 of the protocol. It does no input or output of its own, and no message
/// makes it fail.
class Server {
 public:
  /// `send` takes the JSON of each outgoing message.
  explicit Server(std::function<void(const std::string&)> send) : send_(std::move(send)) {}

  void receive(std::string_view body);
  /// Publishes the diagnostics that edits have changed. To be called when no message is waiting, so that a burst of
  /// keystrokes is checked once.
  void idle();

  /// After `exit`: whether `shutdown` came before it.
  std::optional<bool> exitedInOrder() const { return exitedInOrder_; }

 private:
  enum class Stage : uint8_t { New, Running, ShutDown };

  void request(const Json& id, const std::string& method, const Json& params);
  void initialize(const Json& params, JsonWriter& json);
  void notification(const std::string& method, const Json& params);
  void documentNotification(const std::string& method, const Json& params);
  void watchFiles();
  void publishDiagnostics();
  void publish(const std::string& document, const std::vector<std::string>& diagnostics);

  /// Nothing is sent if writing the members throws.
  void send(const std::function<void(JsonWriter&)>& writeMembers);
  void notify(std::string_view method, const std::function<void(JsonWriter&)>& writeParams);
  void fail(const Json& id, ErrorCode code, std::string_view message);
  void log(std::string_view message);

  std::function<void(const std::string&)> send_;
  Stage stage_ = Stage::New;
  std::optional<bool> exitedInOrder_;
  Session session_;
  bool changed_ = false;
  /// Since diagnostics were last published. These get theirs even if they are the same.
  std::set<std::string> edited_;
  /// The diagnostics that the client shows, as JSON, by document.
  std::map<std::string, std::vector<std::string>> shown_;
};

}  // namespace pbml::lsp
