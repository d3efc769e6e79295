pbml_library(pbml_compiler PUBLIC pbml_core PRIVATE pbml_grammar dep::csv nlohmann_json::nlohmann_json)
