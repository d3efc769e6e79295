pbml_library(pbml_stdlib PUBLIC pbml_core pbml_vm PRIVATE dep::sleef dep::utf8proc)
