# pullarm::io, for a checkout and an installed copy alike. Only those who ask need its libraries.
if(NOT TARGET pullarm::io)
  find_package(fmt CONFIG REQUIRED)
  find_package(nlohmann_json CONFIG REQUIRED)
  find_package(ZLIB REQUIRED)
  find_library(PULLARM_CSV_LIBRARY csv REQUIRED)
  find_path(PULLARM_CSV_INCLUDE csv.h REQUIRED)
  add_library(pullarm::io INTERFACE IMPORTED GLOBAL)
  target_include_directories(pullarm::io INTERFACE ${PULLARM_CSV_INCLUDE})
  target_link_libraries(pullarm::io INTERFACE
    pullarm::pullarm fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB ${PULLARM_CSV_LIBRARY})
endif()
