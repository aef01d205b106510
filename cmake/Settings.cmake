# Compiler settings and the layout of the build tree, which mirrors that of an installation.

option(MEMPROF_WERROR "Treat compiler warnings as errors" OFF)
option(MEMPROF_UNITY "Compile each pass as one file: faster once, slower after a change" OFF)
option(MEMPROF_ONLY_LIBRARY "Only what reads traces, as for pip: needs no LLVM, installs nothing" OFF)
set(MEMPROF_LLVM_VERSIONS "" CACHE STRING "LLVM versions to build for (default: all from 15 on)")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_definitions(_GNU_SOURCE MEMPROF_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wmissing-prototypes>")
if(MEMPROF_WERROR)
  add_compile_options(-Werror)
endif()
include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
