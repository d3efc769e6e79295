# How a folder of sources becomes a target.

set(PBML_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

if(PBML_PRECOMPILE)
  file(CONFIGURE OUTPUT ${PBML_GENERATED_DIR}/precompiled.cpp CONTENT "")
  add_library(pbml_precompiled STATIC ${PBML_GENERATED_DIR}/precompiled.cpp)
  set_target_properties(pbml_precompiled PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(pbml_precompiled PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(pbml_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)
endif()

# Gives `target` every .cpp file below `folder`, the project's include paths and its warnings.
function(pbml_use_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  # A unity build compiles and lints a target as one file, since most of the time goes on the headers that its sources
  # share. The folders that use ANTLR and AsmJit keep those libraries' names to themselves.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    set(group ${target})
    if(source MATCHES "/(compiler/syntax|vm/native/x86)/[^/]*$")
      string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} group)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PBML_GENERATED_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${PBML_WERROR}>:-Werror>)
  # GCC warns of any reference that a method of a temporary returns, wherever it points.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)
  # A module is position-independent code, which the precompiled header is not.
  get_target_property(type ${target} TYPE)
  if(PBML_PRECOMPILE AND NOT type STREQUAL MODULE_LIBRARY)
    target_precompile_headers(${target} REUSE_FROM pbml_precompiled)
  endif()
endfunction()

# pbml_library(<target> [FOLDER <folder>] [PUBLIC <library>...] [PRIVATE <library>...])
function(pbml_library target)
  cmake_parse_arguments(arg "" "FOLDER" "PUBLIC;PRIVATE" ${ARGN})
  add_library(${target} STATIC)
  pbml_use_folder(${target} "${arg_FOLDER}")
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# pbml_program(<target> <folder> <library>...)
function(pbml_program target folder)
  add_executable(${target})
  pbml_use_folder(${target} ${folder})
  target_link_libraries(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()
