#pragma once

#include <string_view>

// Each target takes any bytes, and catches only the errors by which the product refuses bad input.

namespace pbml::fuzz {

/// libFuzzer tries many inputs that are nearly alike, so only a share of them get the checks that take longest. Kept
/// inputs all do.
bool deservesSlowChecks(std::string_view bytes);

void fuzzSource(std::string_view bytes);
void fuzzPhases(std::string_view bytes);
void fuzzTable(std::string_view bytes);
void fuzzPicture(std::string_view bytes);
void fuzzOrders(std::string_view bytes);
/// Takes what is inside a snapshot, since a fuzzer would never get past its checksum.
void fuzzSnapshot(std::string_view bytes);
void fuzzDump(std::string_view bytes);
/// Takes a message on each line.
void fuzzLanguageServer(std::string_view bytes);
/// These two take a request on each line, about the sample world.
void fuzzEngine(std::string_view bytes);
void fuzzDebugAdapter(std::string_view bytes);
void fuzzMail(std::string_view bytes);

/// Ends the program with that message unless the promise holds.
void expect(bool holds, std::string_view promise);

}  // namespace pbml::fuzz
