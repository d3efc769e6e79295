# The ANTLR tool and its C++ runtime: the system's, or a newer pair from the prefix that PBML_ANTLR_ROOT names.

set(PBML_ANTLR_ROOT "$ENV{PBML_ANTLR_ROOT}" CACHE PATH "Prefix that holds bin/antlr4 and lib/libantlr4-runtime.a")
if(PBML_ANTLR_ROOT)
  # The prefix is searched for these three alone, because it may hold other libraries that must not be picked up.
  set(only_there NO_DEFAULT_PATH PATHS ${PBML_ANTLR_ROOT})
endif()
find_program(PBML_ANTLR_TOOL antlr4 ${only_there} PATH_SUFFIXES bin NO_CACHE)
find_path(PBML_ANTLR_INCLUDE antlr4-runtime.h ${only_there} PATH_SUFFIXES antlr4-runtime include/antlr4-runtime NO_CACHE)
find_library(PBML_ANTLR_LIBRARY NAMES libantlr4-runtime.a ${only_there} PATH_SUFFIXES lib NO_CACHE)
if(NOT PBML_ANTLR_TOOL OR NOT PBML_ANTLR_INCLUDE OR NOT PBML_ANTLR_LIBRARY)
  if(PBML_ANTLR_ROOT)
    message(FATAL_ERROR "PBML_ANTLR_ROOT is ${PBML_ANTLR_ROOT}, which lacks bin/antlr4, include/antlr4-runtime or "
                        "lib/libantlr4-runtime.a. Correct it, or unset it to use the system's ANTLR.")
  endif()
  message(FATAL_ERROR "ANTLR or its static C++ runtime is missing. Run ./dev setup, or see docs/install.md.")
endif()

add_library(dep::antlr STATIC IMPORTED)
set_target_properties(dep::antlr PROPERTIES IMPORTED_LOCATION ${PBML_ANTLR_LIBRARY}
                                            INTERFACE_INCLUDE_DIRECTORIES ${PBML_ANTLR_INCLUDE}
                                            INTERFACE_COMPILE_DEFINITIONS ANTLR4CPP_STATIC
                                            INTERFACE_LINK_LIBRARIES Threads::Threads)
