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

# The programs hold code of these libraries, so their notices go along, as the Debian packages give them.
foreach(package libantlr4-runtime-dev libasmjit-dev libboost-dev libcli11-dev libexpat1-dev libfmt-dev libsleef-dev libsodium-dev libsqlite3-dev
                libutf8proc-dev libxxhash-dev libzstd-dev nlohmann-json3-dev)
  find_file(PBML_${package}_NOTICE copyright PATHS ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/doc/${package}
            NO_DEFAULT_PATH)
  if(PBML_${package}_NOTICE)
    file(REAL_PATH ${PBML_${package}_NOTICE} notice)
    string(REGEX REPLACE "-dev$" "" library ${package})
    install(FILES ${notice} DESTINATION ${doc_dir}/notices RENAME ${library})
  else()
    message(STATUS "No notice of ${package} was found; add it by hand to any package that you pass on.")
  endif()
endforeach()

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
