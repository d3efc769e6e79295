# pbml_embed(<target> <name> <folder>)
#
# Compiles every file below <folder> into <target>. Its code includes "embedded/<name>.hpp" and calls
# `pbml::embedded::<name>()`, in camelCase, for the files in path order (see core/io/embedded_file.hpp).
function(pbml_embed target name folder)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)

  set(function ${name})
  while(function MATCHES "^(.*)_(.)(.*)$")
    string(TOUPPER ${CMAKE_MATCH_2} initial)
    set(function ${CMAKE_MATCH_1}${initial}${CMAKE_MATCH_3})
  endwhile()

  set(stem ${PBML_GENERATED_DIR}/embedded/${name})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.hpp.in ${stem}.hpp @ONLY)
  # Rewritten only when the set of files changes, so that removing one also regenerates the source.
  file(CONFIGURE OUTPUT ${stem}.list CONTENT "${files}")
  add_custom_command(
    OUTPUT ${stem}.cpp
    COMMAND ${CMAKE_COMMAND} -Dfolder=${folder} -Dstem=${stem} -Dname=${name} -Dfunction=${function} -P ${script}
    DEPENDS ${files} ${stem}.list ${script}
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE ${stem}.cpp)
  set_source_files_properties(${stem}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
