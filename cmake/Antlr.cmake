# The ANTLR tool and its C++ runtime, which must be of one version.

set(PBML_ANTLR_VERSION 4.13.1)
if(NOT "$ENV{PBML_ANTLR_ROOT}" STREQUAL "")
  set(default_root $ENV{PBML_ANTLR_ROOT})
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(default_root $ENV{XDG_CACHE_HOME}/pbml/antlr-${PBML_ANTLR_VERSION})
else()
  set(default_root $ENV{HOME}/.cache/pbml/antlr-${PBML_ANTLR_VERSION})
endif()
set(PBML_ANTLR_ROOT ${default_root} CACHE PATH "Prefix that holds bin/antlr4 and lib/libantlr4-runtime.a")

# The prefix is only a hint for these three, because a conda prefix also holds libraries that must not be picked up.
find_program(PBML_ANTLR_TOOL antlr4 HINTS ${PBML_ANTLR_ROOT}/bin)
find_path(PBML_ANTLR_INCLUDE antlr4-runtime.h HINTS ${PBML_ANTLR_ROOT}/include PATH_SUFFIXES antlr4-runtime)
find_library(PBML_ANTLR_LIBRARY NAMES libantlr4-runtime.a HINTS ${PBML_ANTLR_ROOT}/lib)

set(runtime_version "")
if(PBML_ANTLR_INCLUDE AND EXISTS ${PBML_ANTLR_INCLUDE}/Version.h)
  file(STRINGS ${PBML_ANTLR_INCLUDE}/Version.h runtime_version REGEX "define ANTLRCPP_VERSION_(MAJOR|MINOR|PATCH) ")
  list(TRANSFORM runtime_version REPLACE ".* " "")
  list(JOIN runtime_version . runtime_version)
endif()
if(NOT PBML_ANTLR_TOOL OR NOT PBML_ANTLR_LIBRARY OR NOT runtime_version STREQUAL PBML_ANTLR_VERSION)
  foreach(result TOOL INCLUDE LIBRARY)
    unset(PBML_ANTLR_${result} CACHE)
  endforeach()
  message(FATAL_ERROR "ANTLR ${PBML_ANTLR_VERSION} and its static C++ runtime are not in ${PBML_ANTLR_ROOT}. "
                      "Run ./dev setup, or set PBML_ANTLR_ROOT.")
endif()

add_library(dep::antlr STATIC IMPORTED)
set_target_properties(dep::antlr PROPERTIES IMPORTED_LOCATION ${PBML_ANTLR_LIBRARY}
                                            INTERFACE_INCLUDE_DIRECTORIES ${PBML_ANTLR_INCLUDE}
                                            INTERFACE_COMPILE_DEFINITIONS ANTLR4CPP_STATIC
                                            INTERFACE_LINK_LIBRARIES Threads::Threads)
