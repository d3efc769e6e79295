add_subdirectory(fuzz)
add_subdirectory(unit)

add_executable(lockstep)
pbml_use_folder(lockstep lockstep)
target_link_libraries(lockstep PRIVATE pbml_engine pbml_compiler)
target_compile_options(lockstep PRIVATE -O0)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Registers `tests/run <suite> [<argument>...]` as the test <name>, labelled with its suite.
function(pbml_suite name suite)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${suite} ${ARGN} --bin ${PROJECT_BINARY_DIR}/bin
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${suite} TIMEOUT 900)
endfunction()

# Registers one test for each match of <pattern>, and gives the suite that match's path or name as `part` says.
function(pbml_suite_for_each suite pattern part)
  file(GLOB matches CONFIGURE_DEPENDS ${pattern})
  foreach(match IN LISTS matches)
    get_filename_component(name ${match} NAME_WE)
    get_filename_component(argument ${match} ${part})
    pbml_suite(${suite}.${name} ${suite} ${argument} --jobs 1)
  endforeach()
endfunction()

pbml_suite_for_each(language language/* ABSOLUTE)
pbml_suite_for_each(cli cli/test_*.py NAME_WE)
foreach(suite codes docs examples explain generated)
  pbml_suite(${suite} ${suite})
endforeach()
pbml_suite(lockstep lockstep --seed 500 --count 200)
