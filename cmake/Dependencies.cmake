# Third-party libraries. `./dev setup` installs them all.

# Defines the target dep::<name>. An archive is preferred, because each shared library adds to start-up time;
# further arguments are names to look for before it.
function(pbml_find_library name header)
  find_path(PBML_${name}_INCLUDE ${header})
  find_library(PBML_${name}_LIBRARY NAMES ${ARGN} lib${name}.a ${name})
  if(NOT PBML_${name}_INCLUDE OR NOT PBML_${name}_LIBRARY)
    message(FATAL_ERROR "The library ${name} (${header}) is missing. Run ./dev setup, or see docs/install.md.")
  endif()
  add_library(dep::${name} UNKNOWN IMPORTED)
  set_target_properties(dep::${name} PROPERTIES IMPORTED_LOCATION ${PBML_${name}_LIBRARY}
                                                INTERFACE_INCLUDE_DIRECTORIES ${PBML_${name}_INCLUDE})
endfunction()

find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(TBB REQUIRED)

# Under the LGPL, users must be able to replace it.
pbml_find_library(csv csv.h libcsv.so)
pbml_find_library(expat expat.h)
pbml_find_library(sleef sleef.h)
pbml_find_library(sodium sodium.h)
pbml_find_library(sqlite3 sqlite3.h)
pbml_find_library(utf8proc utf8proc.h)
pbml_find_library(xxhash xxhash.h)
pbml_find_library(zstd zstd.h)
target_link_libraries(dep::sqlite3 INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)

if(PBML_NATIVE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(PBML_asmjit_INCLUDE asmjit/x86.h)
  if(PBML_asmjit_INCLUDE)
    pbml_find_library(asmjit asmjit/x86.h)
  else()
    message(WARNING "AsmJit is missing, so the rules will only be interpreted.")
  endif()
endif()

# These are linked only into modules.
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(gmime REQUIRED IMPORTED_TARGET gmime-3.0)
pkg_check_modules(libxml REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c-html)

include(Antlr)
