# The libraries for HTTP and MIME take longer to load than a trial game takes to run. So they are linked into modules,
# which `pbml` loads when a command needs one (see host/frontends/modules/load.hpp).

# pbml_module(<name> <library>...)
function(pbml_module name)
  set(target pbml_${name}_module)
  add_library(${target} MODULE)
  pbml_use_folder(${target} ${name})
  target_link_libraries(${target} PRIVATE ${ARGN})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} LINK_DEPENDS ${exports}
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pbml)
  install(TARGETS ${target} DESTINATION lib/pbml)
endfunction()

pbml_module(web Boost::headers PkgConfig::md4c Threads::Threads)
pbml_module(mail PkgConfig::gmime PkgConfig::libxml)
