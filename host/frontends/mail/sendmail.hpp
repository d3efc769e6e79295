#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pbml::mail {

class SendFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Gives a whole message to `PROGRAM -t -oi`, without a shell, and waits for it. Without a program, that is `sendmail`,
/// from the path or /usr/sbin. Throws `SendFailure`.
void sendMail(std::string_view message, const std::optional<std::string>& program);

}  // namespace pbml::mail
