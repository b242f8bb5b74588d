#pragma once

#include <functional>

class QDialog;
class QWidget;

namespace vitrine {

/// The heading of both export dialogs. Given `openOther`, it also has the choice between the figure and the lesson,
/// which closes `dialog` and calls that.
QWidget* makeExportHeading(QDialog* dialog, bool isOfLesson, const std::function<void()>& openOther);

} // namespace vitrine
