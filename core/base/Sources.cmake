target_sources(vitrine_core PRIVATE base/ControlGroups.cpp base/Error.cpp base/Memory.cpp base/Parallel.cpp)
if(WIN32) # The macros of windows.h would reach the other files of its batch.
    set_source_files_properties(base/Memory.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
