#pragma once

#include <QUrl>

#include <chrono>

/// The environment, read as Python's huggingface_hub reads it.
namespace vitrine::hub {

QUrl endpoint();
QString cacheFolder();
QByteArray accessToken();
/// How long the hub may stay silent: a variable's value in seconds, or half a minute.
std::chrono::seconds patience(const char* variable);

} // namespace vitrine::hub
