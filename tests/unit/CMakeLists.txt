find_package(GTest REQUIRED)
include(GoogleTest)

# One executable, <area>_tests, for each folder; it links only the part it tests.
function(pbml_unit_tests area)
  add_executable(${area}_tests)
  pbml_use_folder(${area}_tests ${area})
  target_link_libraries(${area}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${area}_tests PRIVATE PBML_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test bodies gain nothing from optimisation, and take several times as long to compile with it.
  target_compile_options(${area}_tests PRIVATE -O0)
  set_target_properties(${area}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${area}_tests TEST_PREFIX ${area}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS unit TIMEOUT 300)
endfunction()

pbml_unit_tests(core pbml_core)
pbml_unit_tests(syntax pbml_compiler)
pbml_unit_tests(ide pbml_compiler)
pbml_unit_tests(vm pbml_vm)
pbml_unit_tests(host pbml_frontends)
pbml_unit_tests(cli pbml_cli)
pbml_unit_tests(web pbml_frontends)
add_dependencies(web_tests pbml_web_module)
