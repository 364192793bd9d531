find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
# FLINT 3 contains Arb. Before that, Arb is a library of its own.
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(ARB_LIBRARY NAMES flint-arb arb flint REQUIRED)

wavecert_add_module(compare)
target_link_libraries(wavecert_compare PUBLIC wavecert::fem wavecert::pinn
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json ${ARB_LIBRARY} ${FLINT_LIBRARY})

get_directory_property(deal_version DIRECTORY ../fem DEFINITION DEAL_II_VERSION)
get_directory_property(torch_version DIRECTORY ../pinn DEFINITION Torch_VERSION)
target_compile_definitions(wavecert_compare PRIVATE WAVECERT_VERSION="${PROJECT_VERSION}"
  WAVECERT_BUILT_WITH="deal.II ${deal_version}, LibTorch ${torch_version} and ${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}")
