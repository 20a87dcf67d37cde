// What does cudaGetErrorString say for the errors that a learner can meet? Needs no GPU.
#include <cuda_runtime.h>

#include <cstdio>

int main() {
  const cudaError_t errors[] = {cudaErrorCudartUnloading,
                                cudaErrorInvalidDevicePointer,
                                cudaErrorStubLibrary,
                                cudaErrorCallRequiresNewerDriver,
                                cudaErrorMissingConfiguration,
                                cudaErrorInvalidKernelImage,
                                cudaErrorDeviceUninitialized,
                                cudaErrorUnsupportedLimit,
                                cudaErrorPeerAccessUnsupported,
                                cudaErrorInvalidPtx,
                                cudaErrorIllegalState,
                                cudaErrorSymbolNotFound,
                                cudaErrorLaunchOutOfResources,
                                cudaErrorPeerAccessAlreadyEnabled,
                                cudaErrorPeerAccessNotEnabled,
                                cudaErrorContextIsDestroyed,
                                cudaErrorHardwareStackError,
                                cudaErrorIllegalInstruction,
                                cudaErrorInvalidAddressSpace,
                                cudaErrorInvalidPc,
                                cudaErrorCooperativeLaunchTooLarge,
                                cudaErrorNotPermitted,
                                cudaErrorSystemNotReady,
                                cudaErrorSystemDriverMismatch,
                                cudaErrorCompatNotSupportedOnDevice,
                                cudaErrorStreamCaptureUnsupported,
                                cudaErrorStreamCaptureInvalidated,
                                cudaErrorStreamCaptureMerge,
                                cudaErrorStreamCaptureUnmatched,
                                cudaErrorStreamCaptureUnjoined,
                                cudaErrorStreamCaptureIsolation,
                                cudaErrorStreamCaptureImplicit,
                                cudaErrorStreamCaptureWrongThread,
                                cudaErrorCapturedEvent,
                                cudaErrorGraphExecUpdateFailure,
                                static_cast<cudaError_t>(12345)};
  for (cudaError_t error : errors) {
    std::printf("%d %s: %s\n", error, cudaGetErrorName(error), cudaGetErrorString(error));
  }
  return 0;
}
