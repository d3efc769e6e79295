pbml_library(pbml_vm PUBLIC pbml_core PRIVATE TBB::tbb dep::sodium)
