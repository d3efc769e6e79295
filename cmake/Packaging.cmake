# What `cmake --install` installs, and the .deb and tarball that `cpack` makes of it.

include(GNUInstallDirs)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/pbml)

# All that `cmake --install` needs.
add_custom_target(programs)

# Installs what `<program> <argument>...` writes as <folder>/<name>.
function(pbml_install_output program folder name)
  set(output ${PROJECT_BINARY_DIR}/share/${name})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/share
    COMMAND ${program} ${ARGN} > ${output}
    DEPENDS ${program}
    VERBATIM)
  add_custom_target(share_${name} ALL DEPENDS ${output})
  add_dependencies(programs share_${name})
  install(FILES ${output} DESTINATION ${folder})
endfunction()

foreach(program pbml pbmlc)
  install(TARGETS ${program})
  pbml_install_output(${program} ${CMAKE_INSTALL_MANDIR}/man1 ${program}.1 --man-page)
  pbml_install_output(${program} ${CMAKE_INSTALL_DATADIR}/bash-completion/completions ${program} --completion bash)
  pbml_install_output(${program} ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _${program} --completion zsh)
endforeach()
install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)
install(FILES README.md DESTINATION ${doc_dir} OPTIONAL)
install(DIRECTORY docs examples DESTINATION ${doc_dir} OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME pbml)
set(CPACK_PACKAGE_VENDOR "The PbML project")
set(CPACK_PACKAGE_CONTACT "The PbML project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME pbml-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "pbmlc checks and documents the rules of a game; pbml hosts and plays it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
