#include "host/frontends/mail/addresses.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

namespace pbml::mail {
namespace {

constexpr std::string_view kHostSetting = "mail from";

std::string addressSetting(const std::string& player) { return "address of " + player; }

}  // namespace

bool isAddress(std::string_view text) {
  constexpr size_t kLongestAddress = 254;
  const auto isPart = [](std::string_view part, std::string_view signs) {
    return !part.empty() && !part.starts_with('-') && std::ranges::all_of(part, [&](char letter) {
      return std::isalnum(static_cast<unsigned char>(letter)) != 0 || signs.find(letter) != std::string_view::npos;
    });
  };
  const size_t at = text.find('@');
  return at != std::string_view::npos && text.size() <= kLongestAddress &&
         isPart(text.substr(0, at), ".-_+='&#$*?^{}~") && isPart(text.substr(at + 1), ".-");
}

void rememberAddress(storage::StoredGame& game, const std::string& player, std::string_view address) {
  if (addressOfPlayer(game, player) == address) return;
  game.changeSetting(addressSetting(player), address);
}

std::optional<std::string> addressOfPlayer(storage::StoredGame& game, const std::string& player) {
  std::optional<std::string> address = game.database().setting(addressSetting(player));
  return address && isAddress(*address) ? address : std::nullopt;
}

void setAddressOfHost(storage::StoredGame& game, std::string_view address) {
  game.changeSetting(kHostSetting, address);
}

std::string addressOfHost(storage::StoredGame& game) {
  if (const std::optional<std::string> chosen = game.database().setting(kHostSetting); chosen && isAddress(*chosen))
    return *chosen;
  if (const char* given = std::getenv("EMAIL"); given != nullptr && isAddress(given)) return given;
  std::array<char, 256> machine{};
  ::gethostname(machine.data(), machine.size() - 1);
  const passwd* user = ::getpwuid(::getuid());
  const std::string address = std::string(user == nullptr ? "" : user->pw_name) + '@' + machine.data();
  return isAddress(address) ? address : "pbml@localhost";
}

}  // namespace pbml::mail
