# pullarm::contextual, for a checkout and an installed copy alike. Only those who ask need Eigen.
if(NOT TARGET pullarm::contextual)
  find_package(Eigen3 CONFIG REQUIRED)
  add_library(pullarm::contextual INTERFACE IMPORTED GLOBAL)
  get_target_property(pullarm_eigen_include Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(pullarm::contextual INTERFACE ${pullarm_eigen_include})
  target_link_libraries(pullarm::contextual INTERFACE pullarm::pullarm)
endif()
