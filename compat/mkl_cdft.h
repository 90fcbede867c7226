/* The C interface of oneMKL's cluster DFT. libanyfft_cdft implements it. */
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl_cdft.h>)
#pragma GCC system_header
#include_next <mkl_cdft.h>
#elif !defined(ANYFFT_MKL_CDFT_H)
#define ANYFFT_MKL_CDFT_H

#include <mkl_cdft_types.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Creating, committing and computing are collective, and give the same status on every rank. */

/* The last argument is one MKL_LONG if the rank is 1, and otherwise an array of them. */
MKL_LONG DftiCreateDescriptorDM(MPI_Comm comm, DFTI_DESCRIPTOR_DM_HANDLE* handle,
                                enum DFTI_CONFIG_VALUE precision, enum DFTI_CONFIG_VALUE domain,
                                MKL_LONG rank, ...);
MKL_LONG DftiFreeDescriptorDM(DFTI_DESCRIPTOR_DM_HANDLE* handle);

MKL_LONG DftiSetValueDM(DFTI_DESCRIPTOR_DM_HANDLE handle, int parameter, ...);
MKL_LONG DftiGetValueDM(DFTI_DESCRIPTOR_DM_HANDLE handle, int parameter, ...);
MKL_LONG DftiCommitDescriptorDM(DFTI_DESCRIPTOR_DM_HANDLE handle);

/* With DFTI_NOT_INPLACE, the output follows. */
MKL_LONG DftiComputeForwardDM(DFTI_DESCRIPTOR_DM_HANDLE handle, void* data, ...);
MKL_LONG DftiComputeBackwardDM(DFTI_DESCRIPTOR_DM_HANDLE handle, void* data, ...);

#ifdef __cplusplus
}
#endif
#endif
