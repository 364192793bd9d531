# Installation, the CMake package and the Debian package.
include(CMakePackageConfigHelpers)

set(modules params pinn fem compare)
list(TRANSFORM modules PREPEND wavecert_ OUTPUT_VARIABLE libraries)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wavecert)

install(TARGETS ${libraries} EXPORT wavecert)
install(TARGETS wavecert wavecert_commands LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
foreach(module ${modules})
  install(DIRECTORY ${module}/include/ TYPE INCLUDE)
endforeach()
install(DIRECTORY params/cases DESTINATION ${CMAKE_INSTALL_DATADIR}/wavecert)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME wavecert)

install(EXPORT wavecert NAMESPACE wavecert:: FILE wavecertTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(wavecertConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/wavecertConfig.cmake ${PROJECT_BINARY_DIR}/wavecertConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The wavecert developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What no linker sees: the plotting program, the headers that ours include, and what MPI starts.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, libeigen3-dev, openmpi-bin")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgmock-dev, libtorch-dev")
  include(CPack)
endif()
