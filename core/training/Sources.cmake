target_sources(vitrine_core PRIVATE
    training/Loss.cpp training/ModelFiles.cpp training/NamedTensors.cpp training/NewModel.cpp training/Optimizer.cpp
    training/Parameters.cpp training/Trainer.cpp training/TrainingPhoto.cpp)
