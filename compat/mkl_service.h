/* The service functions that DFT programs use. Without Intel's library, libanyfft_service has them. */
#ifndef __has_include_next /* MSVC. */
#define __has_include_next(header) 0
#endif
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl_service.h>)
#pragma GCC system_header
#include_next <mkl_service.h>
#elif !defined(ANYFFT_MKL_SERVICE_H)
#define ANYFFT_MKL_SERVICE_H

#include <mkl_types.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define mkl_malloc MKL_malloc
#define mkl_calloc MKL_calloc
#define mkl_realloc MKL_realloc
#define mkl_free MKL_free
#define mkl_mem_stat MKL_Mem_Stat
void* MKL_malloc(size_t bytes, int alignment);
void* MKL_calloc(size_t count, size_t bytes, int alignment);
void* MKL_realloc(void* block, size_t bytes);
void MKL_free(void* block);
/* The bytes and the number of the blocks that the three functions above have outstanding. */
MKL_INT64 MKL_Mem_Stat(int* blocks);

/* Each of these drops the plan cache. */
#define mkl_free_buffers MKL_Free_Buffers
#define mkl_thread_free_buffers MKL_Thread_Free_Buffers
#define mkl_finalize MKL_Finalize
void MKL_Free_Buffers(void);
void MKL_Thread_Free_Buffers(void);
void MKL_Finalize(void);

/* A descriptor takes the thread count that is in force when it is committed. */
#define mkl_set_num_threads MKL_Set_Num_Threads
#define mkl_set_num_threads_local MKL_Set_Num_Threads_Local
#define mkl_get_max_threads MKL_Get_Max_Threads
#define mkl_domain_set_num_threads MKL_Domain_Set_Num_Threads
#define mkl_domain_get_max_threads MKL_Domain_Get_Max_Threads
#define mkl_set_dynamic MKL_Set_Dynamic
#define mkl_get_dynamic MKL_Get_Dynamic
void MKL_Set_Num_Threads(int threads);
int MKL_Set_Num_Threads_Local(int threads);
int MKL_Get_Max_Threads(void);
int MKL_Domain_Set_Num_Threads(int threads, int domain);
int MKL_Domain_Get_Max_Threads(int domain);
void MKL_Set_Dynamic(int dynamic);
int MKL_Get_Dynamic(void);

#define mkl_get_version MKL_Get_Version
#define mkl_get_version_string MKL_Get_Version_String
#define mkl_verbose MKL_Verbose
void MKL_Get_Version(MKLVersion* version);
void MKL_Get_Version_String(char* text, int capacity);
int MKL_Verbose(int level);

/* Elapsed seconds, from an arbitrary start. */
double dsecnd(void);
float second(void);

#ifdef __cplusplus
}
#endif
#endif
