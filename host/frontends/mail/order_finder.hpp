#pragma once

#include <string>
#include <vector>

#include "host/engine/state/state.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {

/// Gives the text that the sender of a message meant as their orders. Throws `storage::Refusal` if there is none.
std::string findOrders(const Received& message, const std::vector<host::Seat>& seats, bool needsHeader);

/// The body of a message, without what it quotes.
std::string ownWordsOf(const Received& message);

}  // namespace pbml::mail
