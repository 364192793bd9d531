cmake_minimum_required(VERSION 3.25)
project(wavecert VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Verifies neural network solutions of semilinear wave equations")

option(WAVECERT_WITH_FEM "Build everything; when off, only the modules that need no deal.II" ON)
option(WAVECERT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WAVECERT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Modules.cmake)

add_subdirectory(params)
add_subdirectory(pinn)
if(WAVECERT_WITH_FEM)
  add_subdirectory(fem)
  add_subdirectory(compare)
  add_subdirectory(cli)
  include(cmake/Install.cmake)
endif()

if(WAVECERT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
