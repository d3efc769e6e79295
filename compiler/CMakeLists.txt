pbml_library(pbml_compiler PUBLIC pbml_core PRIVATE pbml_grammar dep::csv dep::expat nlohmann_json::nlohmann_json)
# Only their text: the compiler links nothing of stdlib/.
pbml_embed(pbml_compiler standard_libraries ${PROJECT_SOURCE_DIR}/stdlib/pbml)
