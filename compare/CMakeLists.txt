find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
# FLINT 3 contains Arb. Before that, Arb is a library of its own.
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(ARB_LIBRARY NAMES flint-arb arb flint REQUIRED)

wavecert_add_module(compare)
target_link_libraries(wavecert_compare PUBLIC wavecert::params PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(wavecert_compare PRIVATE ${ARB_LIBRARY} ${FLINT_LIBRARY})
foreach(module fem pinn)
  target_include_directories(wavecert_compare PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${module}/include>)
  if(TARGET wavecert_${module})
    target_link_libraries(wavecert_compare PUBLIC wavecert::${module})
  endif()
endforeach()
file(GLOB versioned_sources CONFIGURE_DEPENDS source/verdict/*.cc source/report/*.cc source/study/*.cc)
set_property(SOURCE ${versioned_sources} APPEND PROPERTY COMPILE_DEFINITIONS WAVECERT_VERSION="${PROJECT_VERSION}")

# For the foot of the report.
get_directory_property(torch_version DIRECTORY ../pinn DEFINITION Torch_VERSION)
if(TARGET wavecert_fem)
  get_directory_property(deal_version DIRECTORY ../fem DEFINITION DEAL_II_VERSION)
endif()
set_property(SOURCE source/report/page.cc APPEND PROPERTY COMPILE_DEFINITIONS
  WAVECERT_BUILT_WITH="deal.II ${deal_version}, LibTorch ${torch_version} and ${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}")
