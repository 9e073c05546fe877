/* Marks the library's public symbols. */
#ifndef CLADIST_EXPORT_H
#define CLADIST_EXPORT_H

#ifdef __cplusplus
#define CLD_API extern "C" __attribute__((visibility("default")))
#else
#define CLD_API __attribute__((visibility("default")))
#endif

#endif
