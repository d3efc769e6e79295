pbml_library(pbml_vm PUBLIC pbml_core PRIVATE TBB::tbb dep::sodium)
# An op's handler that straddles two cache lines is fetched twice, and which ones do would change with every edit.
target_compile_options(pbml_vm PRIVATE $<$<NOT:$<BOOL:${PBML_PRECOMPILE}>>:-falign-functions=64>)

if(TARGET dep::asmjit)
  target_link_libraries(pbml_vm PRIVATE dep::asmjit)
  target_compile_definitions(pbml_vm PRIVATE PBML_HAS_NATIVE_BACK_END ASMJIT_STATIC)
else()
  get_target_property(sources pbml_vm SOURCES)
  list(FILTER sources EXCLUDE REGEX /native/x86/)
  set_target_properties(pbml_vm PROPERTIES SOURCES "${sources}")
endif()
