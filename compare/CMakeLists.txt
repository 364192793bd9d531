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
file(GLOB versioned_sources CONFIGURE_DEPENDS source/verdict/*.cc)
set_property(SOURCE ${versioned_sources} APPEND PROPERTY COMPILE_DEFINITIONS WAVECERT_VERSION="${PROJECT_VERSION}")

# The report and the study are many small files that only arrange text. In batches they compile three times as fast.
get_target_property(sources wavecert_compare SOURCES)
set(presentation_sources ${sources})
list(FILTER presentation_sources INCLUDE REGEX "/source/(report|study)/")
list(REMOVE_ITEM sources ${presentation_sources})
add_library(wavecert_presentation OBJECT ${presentation_sources})
set_property(TARGET wavecert_compare PROPERTY SOURCES ${sources} $<TARGET_OBJECTS:wavecert_presentation>)
wavecert_configure(wavecert_presentation)
set_target_properties(wavecert_presentation PROPERTIES
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 11)
target_include_directories(wavecert_presentation PRIVATE source include ../fem/include ../pinn/include)
target_link_libraries(wavecert_presentation PRIVATE wavecert::params Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
get_directory_property(deal_version DIRECTORY ../fem DEFINITION DEAL_II_VERSION)
get_directory_property(torch_version DIRECTORY ../pinn DEFINITION Torch_VERSION)
target_compile_definitions(wavecert_presentation PRIVATE WAVECERT_VERSION="${PROJECT_VERSION}"
  WAVECERT_BUILT_WITH="deal.II ${deal_version}, LibTorch ${torch_version} and ${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}")
