# The readers as libFuzzer targets; ./run builds them. test_model_files runs the same targets on seeded mutations.
add_library(wavecert_fuzz_targets STATIC fuzz_targets.cc)
wavecert_configure(wavecert_fuzz_targets)
target_compile_options(wavecert_fuzz_targets PRIVATE -O1)
target_include_directories(wavecert_fuzz_targets PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/pinn/source)
target_link_libraries(wavecert_fuzz_targets PUBLIC wavecert_test_support wavecert::pinn
  Boost::headers nlohmann_json::nlohmann_json PkgConfig::model_libraries)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  # No reader needs LibTorch, whose headers Clang 14 cannot compile as C++20.
  get_target_property(torch_sources wavecert_pinn_torch SOURCES)
  set_source_files_properties(${torch_sources} TARGET_DIRECTORY wavecert_pinn PROPERTIES HEADER_FILE_ONLY ON)
  set_target_properties(wavecert_pinn_torch PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD OFF)
  add_executable(fuzz libfuzzer_main.cc)
  wavecert_configure(fuzz)
  target_link_libraries(fuzz PRIVATE wavecert_fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer LINKER:--allow-shlib-undefined)
endif()
