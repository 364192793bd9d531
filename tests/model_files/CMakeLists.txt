find_library(WAVECERT_ONNX_PARSER_LIBRARY onnx REQUIRED)

add_subdirectory(../fuzz ../fuzz)
wavecert_add_tests(model_files pinn wavecert_fuzz_targets ${WAVECERT_ONNX_PARSER_LIBRARY} ${WAVECERT_ONNX_LIBRARY})
target_include_directories(test_model_files SYSTEM PRIVATE ${WAVECERT_ONNX_INCLUDE_DIR})
target_compile_definitions(test_model_files PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
