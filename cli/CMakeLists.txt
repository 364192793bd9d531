find_package(Boost 1.74 REQUIRED CONFIG GLOBAL COMPONENTS program_options)

# Loading deal.II and LibTorch takes a second. The program itself links neither, so that help and input errors come at
# once; it opens this library when there is work to do.
file(GLOB command_sources CONFIGURE_DEPENDS source/commands/*.cc)
add_library(wavecert_commands MODULE ${command_sources})
target_link_libraries(wavecert_commands PRIVATE wavecert::compare)

file(GLOB front_sources CONFIGURE_DEPENDS source/front/*.cc)
add_executable(wavecert ${front_sources})
target_link_libraries(wavecert PRIVATE wavecert::params Boost::program_options ${CMAKE_DL_LIBS})
target_compile_definitions(wavecert PRIVATE
  WAVECERT_VERSION="${PROJECT_VERSION}" WAVECERT_COMMANDS="$<TARGET_FILE_NAME:wavecert_commands>")
add_dependencies(wavecert wavecert_commands)

foreach(target wavecert wavecert_commands)
  wavecert_configure(${target})
  target_include_directories(${target} PRIVATE source)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endforeach()
