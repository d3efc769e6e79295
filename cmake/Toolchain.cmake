# Settings that hold for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# A fused multiply-add rounds differently, and a turn must give the same bits on every machine.
add_compile_options(-ffp-contract=off)
# Nothing reads `errno` after arithmetic, and without it a square root is one instruction.
add_compile_options(-fno-math-errno)
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(PBML_SANITIZE)
  add_compile_options(-fsanitize=${PBML_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PBML_SANITIZE})
  add_compile_definitions(PBML_SANITIZER)
  if(PBML_SANITIZE MATCHES address)
    # AddressSanitizer misses an index that is past a container's end but within its room.
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
  endif()
  if(PBML_SANITIZE MATCHES fuzzer)
    # Tracing each comparison of numbers costs a fifth of the time, and the readers compare texts, which is still traced.
    add_compile_options(-fno-sanitize-coverage=trace-cmp)
  endif()
  if(PBML_SANITIZE MATCHES thread)
    # ThreadSanitizer cannot see how an uninstrumented oneTBB synchronises, so code must use plain threads then.
    add_compile_definitions(PBML_THREAD_SANITIZER)
  endif()
endif()

# Leaks are looked for, and counts of lines written, as a program ends.
if(PBML_SANITIZE OR CMAKE_CXX_FLAGS MATCHES "profile|coverage")
  add_compile_definitions(PBML_WORKS_AT_EXIT)
endif()

find_program(PBML_CCACHE ccache)
if(PBML_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let several checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime,pch_defines,time_macros ${PBML_CCACHE})
  if(PBML_PRECOMPILE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # A cached precompiled header must not be refused for the times of its files.
    add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  endif()
endif()

include(CheckLinkerFlag)
foreach(linker mold lld)
  check_linker_flag(CXX -fuse-ld=${linker} PBML_HAS_${linker})
  if(PBML_HAS_${linker})
    add_link_options(-fuse-ld=${linker})
    break()
  endif()
endforeach()
