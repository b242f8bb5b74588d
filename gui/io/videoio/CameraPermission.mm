#include "gui/io/videoio/CameraPermission.h"

#import <AVFoundation/AVFoundation.h>

namespace vitrine::videoio {

bool mayUseCamera()
{
    return [AVCaptureDevice authorizationStatusForMediaType:AVMediaTypeVideo] == AVAuthorizationStatusAuthorized;
}

bool askForCamera()
{
    dispatch_semaphore_t answered = dispatch_semaphore_create(0);
    [AVCaptureDevice requestAccessForMediaType:AVMediaTypeVideo
                             completionHandler:^(BOOL) {
                               dispatch_semaphore_signal(answered);
                             }];
    dispatch_semaphore_wait(answered, dispatch_time(DISPATCH_TIME_NOW, 30 * NSEC_PER_SEC));
    return mayUseCamera();
}

} // namespace vitrine::videoio
