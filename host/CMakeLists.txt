pbml_library(pbml_host PUBLIC pbml_compiler pbml_vm pbml_stdlib nlohmann_json::nlohmann_json
             PRIVATE dep::sqlite3 dep::zstd dep::sodium dep::csv TBB::tbb ${CMAKE_DL_LIBS})
pbml_embed(pbml_host database_schema storage/schema)
pbml_embed(pbml_host report_style html/assets)
pbml_embed(pbml_host web_assets web/assets)
