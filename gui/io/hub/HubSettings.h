#pragma once

#include <QUrl>

#include <chrono>

/// The environment, read as Python's huggingface_hub reads it.
namespace vitrine::hub {

QUrl endpoint();
QString cacheFolder();

struct AccessToken {
    /// Empty if there is none, or none may be sent.
    QByteArray value;
    /// For messages, as in "the variable HF_TOKEN".
    QString source;
};

AccessToken accessToken();
/// Whether HF_HUB_DISABLE_IMPLICIT_TOKEN is set.
bool withholdsToken();

/// How long the hub may stay silent: a variable's value in seconds, or half a minute.
std::chrono::seconds patience(const char* variable);

} // namespace vitrine::hub
