find_package(GTest REQUIRED)

add_library(wavecert_test_support STATIC support/support.cc)
wavecert_configure(wavecert_test_support)
target_include_directories(wavecert_test_support PUBLIC support)
target_link_libraries(wavecert_test_support PUBLIC wavecert::params fmt::fmt GTest::gmock)
target_compile_definitions(wavecert_test_support PRIVATE WAVECERT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The program test_NAME, from the folder's *.cc. It is one CTest test, since loading the libraries takes a second.
# Its files compile in batches for the same reason: the headers cost more than the tests.
function(wavecert_add_tests name module)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(test_${name} ${sources})
  wavecert_configure(test_${name})
  target_compile_options(test_${name} PRIVATE -O1)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/${module}/source)
  target_link_libraries(test_${name} PRIVATE wavecert_test_support GTest::gmock_main ${ARGN})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder params pinn model_files fem compare theory bounds report cli install benchmarks)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt AND (WAVECERT_WITH_FEM OR folder MATCHES "params|pinn|model_files"))
    add_subdirectory(${folder})
  endif()
endforeach()
