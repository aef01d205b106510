# The package lies in the build tree as in an installation, with a link to the library beside it.
set(package lib/python3/dist-packages/memprof) # report/dump/arrow.c looks for it there
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/memprof"
  memprof/*.py memprof/py.typed)
foreach(file IN LISTS files)
  configure_file(memprof/${file} "${PROJECT_BINARY_DIR}/${package}/${file}" COPYONLY)
  install(FILES memprof/${file} DESTINATION ${package})
endforeach()

set(link "${PROJECT_BINARY_DIR}/${package}/libmemprof-trace.so.0")
file(CREATE_LINK ../../../libmemprof-trace.so.0 "${link}" SYMBOLIC)
install(FILES "${link}" DESTINATION ${package})
