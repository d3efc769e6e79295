#include "compiler/input/picture.hpp"

#include <expat.h>
#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <memory>
#include <sstream>

#include "core/text/typed_text.hpp"

namespace pbml {
namespace {

/// Expat 2.9 deprecates the function that is the only one before it.
uint64_t currentLine(XML_Parser parser) {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
  return XML_GetCurrentLineNumber64(parser);
#else
  return XML_GetCurrentLineNumber(parser);
#endif
}

constexpr char kNamespaceEnd = ' ';
constexpr std::string_view kSvgElement = "http://www.w3.org/2000/svg svg";
constexpr std::array<std::string_view, 8> kActiveElements = {"script", "foreignobject", "iframe", "embed",
                                                             "object", "handler",       "set",    "animate"};

std::string localNameOf(std::string_view name) { return keyOf(name.substr(name.rfind(kNamespaceEnd) + 1)); }

bool staysWithin(std::string_view address) {
  return address.starts_with('#') || address.starts_with("data:image/png") || address.starts_with("data:image/jpeg");
}

class PictureChecker {
 public:
  PictureCheck run(std::string_view bytes) && {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetStartElementHandler(parser_.get(), [](void* self, const XML_Char* name, const XML_Char** attributes) {
      static_cast<PictureChecker*>(self)->checkElement(name, attributes);
    });
    XML_SetProcessingInstructionHandler(parser_.get(), [](void* self, const XML_Char* target, const XML_Char*) {
      if (std::string_view(target) == "xml-stylesheet")
        static_cast<PictureChecker*>(self)->refuse("it names a style sheet, but must stand alone");
    });
    if (XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), XML_TRUE) == XML_STATUS_ERROR)
      refuse(fmt::format("it is not XML: {}", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    return std::move(check_);
  }

 private:
  void refuse(std::string fault) {
    if (!check_.fault.empty()) return;
    check_.fault = std::move(fault);
    check_.line = static_cast<uint32_t>(currentLine(parser_.get()));
  }

  void checkElement(std::string_view name, const XML_Char** attributes) {
    const bool isRoot = std::exchange(isAtRoot_, false);
    if (isRoot && name != kSvgElement) refuse(R"(it does not begin with `<svg xmlns="http://www.w3.org/2000/svg">`)");
    const std::string element = localNameOf(name);
    if (std::ranges::find(kActiveElements, element) != kActiveElements.end())
      refuse(fmt::format("it has a `<{}>`, but may hold nothing that runs", element));
    for (; *attributes != nullptr; attributes += 2) {
      const std::string attribute = localNameOf(attributes[0]);
      if (attribute.starts_with("on")) refuse(fmt::format("it has an `{}`, but may hold nothing that runs", attribute));
      if (attribute == "href" && !staysWithin(attributes[1]))
        refuse("it links to something outside itself, but must stand alone");
      if (isRoot && attribute == "viewbox") readFrame(attributes[1]);
    }
    const auto isSound = [](double number) { return std::abs(number) < 1e9; };
    if (isRoot && !(std::ranges::all_of(check_.frame, isSound) && check_.frame[2] > 1e-6 && check_.frame[3] > 1e-6))
      refuse("it has no `viewBox` of four numbers, which gives the units of `x` and `y`");
  }

  void readFrame(std::string text) {
    std::ranges::replace(text, ',', ' ');
    std::istringstream numbers(text);
    for (double& number : check_.frame) numbers >> number;
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreateNS(nullptr, kNamespaceEnd),
                                                                  XML_ParserFree};
  PictureCheck check_;
  bool isAtRoot_ = true;
};

}  // namespace

PictureCheck checkPicture(std::string_view bytes) {
  if (bytes.size() > kMaxPictureBytes) return {.fault = "it is larger than the limit of 1 MiB"};
  return PictureChecker().run(bytes);
}

}  // namespace pbml
