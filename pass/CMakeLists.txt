# lib/libMemProf.so is the plugin that users name. It loads lib/memprof/pass-N.so, the pass for the
# LLVM that it finds itself in. Both take LLVM's symbols from that compiler, and link no library.

list(JOIN MEMPROF_LLVMS ", " served)
add_library(MemProf MODULE forwarder.c)
target_compile_definitions(MemProf PRIVATE LLVM_VERSIONS="${served}")
target_link_libraries(MemProf PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS MemProf LIBRARY DESTINATION lib)

set(sources
  base/DebugInfo.cpp base/Settings.cpp
  access/Access.cpp access/Lanes.cpp access/Segments.cpp
  types/Layout.cpp types/Position.cpp types/SharedTypes.cpp types/TypeNames.cpp types/Types.cpp
  fields/Address.cpp fields/BitFields.cpp fields/Claims.cpp fields/Evidence.cpp
  fields/FieldNotes.cpp fields/MemoryOperand.cpp fields/PointerTypes.cpp fields/Resolve.cpp
  source/Chases.cpp source/Facts.cpp source/Lines.cpp source/SystemHeaders.cpp source/Wrappers.cpp
  table/Listing.cpp table/Names.cpp table/Outlined.cpp table/Table.cpp table/TypeRecords.cpp
  table/ValueType.cpp
  link/AArch64.cpp link/Addresses.cpp link/Assembly.cpp link/Bootstrap.cpp link/Link.cpp
  link/LongBlocks.cpp link/Requests.cpp link/X86.cpp
  link/EarlyLog.cpp
  calls/CallModel.cpp calls/EventCalls.cpp calls/Intercept.cpp calls/KnownCalls.cpp
  calls/CompilerCalls.cpp calls/HandOvers.cpp calls/LibcCalls.cpp calls/LockCalls.cpp
  classify/Classify.cpp classify/Frames.cpp classify/Resolvers.cpp classify/Scope.cpp
  classify/Sync.cpp
  objects/Allocators.cpp objects/ThreadLocals.cpp
  plan/FormFragments.cpp plan/Loops.cpp plan/NodeGraph.cpp plan/Operands.cpp
  emit/Ordered.cpp emit/Rows.cpp
  cuda/Describe.cpp cuda/Device.cpp cuda/Host.cpp cuda/Kernels.cpp cuda/PtxAccesses.cpp
  cuda/PtxSyntax.cpp cuda/PtxValues.cpp cuda/Rejoin.cpp
  Instrument.cpp Plugin.cpp)

foreach(version IN LISTS MEMPROF_LLVMS)
  set(pass memprof-pass-${version})
  add_library(${pass} MODULE ${sources})
  set_target_properties(${pass} PROPERTIES PREFIX "" OUTPUT_NAME pass-${version}
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/memprof"
    VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${pass} SYSTEM PRIVATE "${MEMPROF_LLVM_${version}_INCLUDE}")
  # The pass spends its time inside LLVM, so more optimisation only slows the build.
  target_compile_options(${pass} PRIVATE -fno-exceptions -fno-rtti $<$<CONFIG:Release>:-O1>)
  if(MEMPROF_UNITY)
    set_target_properties(${pass} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  else()
    target_precompile_headers(${pass} PRIVATE base/LLVM.h)
  endif()
  target_link_libraries(${pass} PRIVATE memprof-trace-core ${CMAKE_DL_LIBS})
  target_link_options(${pass} PRIVATE LINKER:--exclude-libs,ALL)
  add_dependencies(MemProf ${pass})
  install(TARGETS ${pass} LIBRARY DESTINATION lib/memprof)
endforeach()
