find_package(nlohmann_json REQUIRED)

wavecert_add_tests(model_files pinn wavecert::pinn nlohmann_json::nlohmann_json ${WAVECERT_ONNX_LIBRARY}
  PkgConfig::model_libraries)
target_include_directories(test_model_files SYSTEM PRIVATE ${WAVECERT_ONNX_INCLUDE_DIR})
target_compile_definitions(test_model_files PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
