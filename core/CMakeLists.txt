pbml_library(pbml_core PUBLIC fmt::fmt dep::utf8proc dep::xxhash PRIVATE nlohmann_json::nlohmann_json)
configure_file(version.hpp.in ${PBML_GENERATED_DIR}/core/version.hpp @ONLY)
pbml_embed(pbml_core explanations diagnostics/explanations)
