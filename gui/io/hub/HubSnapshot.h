#pragma once

#include <QDir>

#include <array>

/// The files that make up a model, and what a snapshot in the cache holds of them.
namespace vitrine::hub {

inline constexpr auto configName = "config.json";
inline constexpr auto adapterConfigName = "adapter_config.json";
inline constexpr auto preprocessorName = "preprocessor_config.json";
inline constexpr auto processorName = "processor_config.json";
/// Each in order of preference.
inline constexpr std::array weightNames{"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                        "pytorch_model.bin.index.json"};
inline constexpr std::array adapterWeightNames{"adapter_model.safetensors", "adapter_model.bin"};

/// The sets of files that can each make up the tokenizer, the preferred one first. None for a model that reads no text.
QList<QStringList> tokenizerChoices(const QDir& snapshot);

/// timm keeps the preprocessing in config.json.
bool isTimm(const QDir& snapshot);
bool isIndex(const QString& name);
/// Empty if the index is broken, or names a file outside the snapshot.
QStringList shardsIn(const QDir& snapshot, const QString& index);

} // namespace vitrine::hub
