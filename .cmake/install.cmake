include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/pullarm)
write_basic_package_version_file(pullarm-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/pullarm TYPE INCLUDE COMPONENT headers)
install(TARGETS pullarm EXPORT pullarm-targets COMPONENT headers)
install(EXPORT pullarm-targets NAMESPACE pullarm:: DESTINATION ${package_dir} COMPONENT headers)
install(FILES .cmake/pullarm-config.cmake .cmake/pullarm-dependencies.cmake .cmake/pullarm-io.cmake
  .cmake/pullarm-builtin.cmake .cmake/pullarm-contextual.cmake
  ${PROJECT_BINARY_DIR}/pullarm-config-version.cmake DESTINATION ${package_dir} COMPONENT headers)

# Relative to the file itself, so that it holds wherever --prefix or an archive puts it.
file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(.cmake/pullarm.pc.in pullarm.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pullarm.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig COMPONENT headers)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT headers)

if(TARGET example_pullarm)
  install(TARGETS example_pullarm COMPONENT command)
  install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command)
  install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command PATTERN regenerate EXCLUDE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  # The name says which processors the command runs on.
  string(JOIN - CPACK_PACKAGE_FILE_NAME pullarm ${PROJECT_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${PULLARM_ARCH})
  set(CPACK_PACKAGE_CONTACT "The pullarm project")
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-dev (>= 1.74), libxsimd-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, libcsv-dev, libeigen3-dev, libfmt-dev, nlohmann-json3-dev, zlib1g-dev")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
