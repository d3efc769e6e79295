pbml_library(pbml_vm PUBLIC pbml_core PRIVATE TBB::tbb dep::sodium)
# An op's handler that straddles two cache lines is fetched twice, and which ones do would change with every edit.
target_compile_options(pbml_vm PRIVATE $<$<NOT:$<BOOL:${PBML_PRECOMPILE}>>:-falign-functions=64>)
