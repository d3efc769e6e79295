pbml_library(pbml_cli FOLDER common PUBLIC pbml_core PRIVATE CLI11::CLI11 Threads::Threads)
pbml_program(pbml pbml pbml_cli pbml_host)
pbml_embed(pbml starter_world pbml/starter_world)
pbml_program(pbmlc pbmlc pbml_cli pbml_compiler)
