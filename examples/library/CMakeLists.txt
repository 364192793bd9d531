cmake_minimum_required(VERSION 3.25)
project(my_pinn LANGUAGES C CXX)

if(WAVECERT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(wavecert GIT_REPOSITORY ${WAVECERT_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(wavecert)
else()
  find_package(wavecert 0.1 REQUIRED)
endif()

find_package(GTest REQUIRED)
add_executable(accuracy_test accuracy_test.cc)
target_link_libraries(accuracy_test PRIVATE wavecert::compare GTest::gmock_main)

find_package(Torch REQUIRED)
add_executable(verify_module verify_module.cc)
target_link_libraries(verify_module PRIVATE wavecert::compare torch)

enable_testing()
add_test(NAME accuracy COMMAND accuracy_test)
add_test(NAME module COMMAND verify_module)
