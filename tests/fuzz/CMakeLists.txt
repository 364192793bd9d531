# The readers as libFuzzer targets; ./run builds them. test_model_files runs the same targets on seeded mutations.
add_library(wavecert_fuzz_targets STATIC fuzz_targets.cc)
wavecert_configure(wavecert_fuzz_targets)
target_compile_options(wavecert_fuzz_targets PRIVATE -O1)
target_include_directories(wavecert_fuzz_targets PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/pinn/source)
target_link_libraries(wavecert_fuzz_targets PUBLIC wavecert_test_support wavecert::pinn PkgConfig::model_libraries)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz libfuzzer_main.cc)
  wavecert_configure(fuzz)
  target_link_libraries(fuzz PRIVATE wavecert_fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
