target_sources(vitrine_core PRIVATE
    model/Cost.cpp model/Forward.cpp model/LayerNorm.cpp model/Readout.cpp model/Trace.cpp)
