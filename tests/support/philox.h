/* Runs every form of Philox: scalar and in lanes, on the host and on the device. */
#ifndef TESTS_PHILOX_H
#define TESTS_PHILOX_H

#include "support/support.h"

#include <cladist/math/philox.h>

void expect_philox(cld_philox_block counter, uint64_t key, cld_philox_block answer);

#endif
