# The installed library: the reader, and the report's own filters, objects and caches. Those
# write no JSON, so it needs neither json-c nor zlib.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(memprof-trace SHARED ${sources})
target_link_libraries(memprof-trace PRIVATE memprof-reader memprof-report-core)
target_link_options(memprof-trace PRIVATE "LINKER:--exclude-libs,ALL" "LINKER:-z,defs"
  "LINKER:--as-needed")
set_target_properties(memprof-trace PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
