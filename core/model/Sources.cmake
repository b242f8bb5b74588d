target_sources(vitrine_core PRIVATE
    model/AttentionPool.cpp
    model/Backward.cpp
    model/BlockGradient.cpp
    model/Cost.cpp
    model/Embedding.cpp
    model/ExperimentHooks.cpp
    model/Experiments.cpp
    model/Forward.cpp
    model/LayerNorm.cpp
    model/Readout.cpp
    model/Reconstruction.cpp
    model/Rotary.cpp
    model/Scoring.cpp
    model/Stem.cpp
    model/TextEncoder.cpp
    model/Trace.cpp
    model/Walkthrough.cpp)
