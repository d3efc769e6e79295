# Generates "grammar/PbmlLexer.h" and "grammar/PbmlParser.h", in namespace pbml::grammar.

file(GLOB grammars CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.g4)
set(out ${PROJECT_BINARY_DIR}/antlr)
set(sources ${out}/grammar/PbmlLexer.cpp ${out}/grammar/PbmlParser.cpp)
add_custom_command(
  OUTPUT ${sources} ${out}/grammar/PbmlLexer.h ${out}/grammar/PbmlParser.h
  COMMAND ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${PBML_ANTLR_ROOT}/bin
          ${PBML_ANTLR_TOOL} -Dlanguage=Cpp -package pbml::grammar -no-listener -no-visitor -Werror -encoding UTF-8
          -Xexact-output-dir -o ${out}/grammar ${grammars}
  DEPENDS ${grammars} ${PBML_ANTLR_TOOL}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the parser"
  VERBATIM)
add_custom_target(pbml_grammar_sources DEPENDS ${sources})

# The generated code finds this copy of the runtime's umbrella header first. It leaves out the headers that lead
# to InterpreterDataReader.h, which nothing here needs and which Clang cannot compile in ANTLR 4.9.
file(STRINGS ${PBML_ANTLR_INCLUDE}/antlr4-runtime.h includes REGEX "^#include")
list(FILTER includes EXCLUDE REGEX "InterpreterDataReader|xpath")
list(JOIN includes "\n" includes)
file(CONFIGURE OUTPUT ${out}/grammar/antlr4-runtime.h CONTENT "#pragma once\n${includes}\n")

# The same flags in every preset: the generated code is slow unoptimised, and ccache then compiles it only once.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
set(CMAKE_CXX_FLAGS_${build_type} "")
add_library(pbml_grammar STATIC ${sources})
add_dependencies(pbml_grammar pbml_grammar_sources)
# ANTLR 4.7 writes `u8"…"` where it means plain strings.
set_target_properties(pbml_grammar PROPERTIES UNITY_BUILD OFF
                                              COMPILE_OPTIONS "-O2;-DNDEBUG;-w;-ffunction-sections;-fno-char8_t")
target_include_directories(pbml_grammar SYSTEM PUBLIC ${out})
target_link_libraries(pbml_grammar PUBLIC dep::antlr)
