# What all targets of the project have in common.
include(GNUInstallDirs)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# An installation finds its own libraries wherever it is moved.
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Headers cost more than our files do, so these compile in batches. Names must differ across the files of a target.
set(CMAKE_UNITY_BUILD ON)
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
endif()

function(wavecert_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -fno-math-errno -fno-semantic-interposition>)
  # GCC 12 sees overlapping copies in "text" + std::string (its bug 105651).
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${WAVECERT_WARNINGS_AS_ERRORS})
endfunction()

# The library wavecert_NAME, from the folder's source/, with the public headers of its include/.
# It is shared, so that users link neither deal.II nor LibTorch themselves.
function(wavecert_add_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS source/*.cc)
  add_library(wavecert_${name} SHARED ${sources})
  add_library(wavecert::${name} ALIAS wavecert_${name})
  wavecert_configure(wavecert_${name})
  target_include_directories(wavecert_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE source)
  target_link_options(wavecert_${name} PRIVATE LINKER:--as-needed)
  set_target_properties(wavecert_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()
