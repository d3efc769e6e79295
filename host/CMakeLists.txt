# Plays games in memory. It knows neither the compiler nor the database.
pbml_library(pbml_engine FOLDER engine PUBLIC pbml_vm pbml_stdlib nlohmann_json::nlohmann_json
             PRIVATE dep::zstd dep::sodium TBB::tbb)

pbml_library(pbml_html FOLDER html PUBLIC pbml_engine)
pbml_embed(pbml_html report_style html/assets)

pbml_library(pbml_storage FOLDER storage PUBLIC pbml_engine pbml_html pbml_compiler
             PRIVATE dep::sqlite3 dep::zstd dep::sodium TBB::tbb)
pbml_embed(pbml_storage database_schema storage/schema)

pbml_library(pbml_frontends FOLDER frontends PUBLIC pbml_storage PRIVATE dep::csv dep::sodium TBB::tbb ${CMAKE_DL_LIBS})
pbml_embed(pbml_frontends web_assets frontends/web/assets)
pbml_embed(pbml_frontends workbench_assets frontends/workbench/assets)
