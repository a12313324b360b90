/** Drivers that were built for one kernel: their archive, and their life on a node. */
@NullMarked
package io.npukit.operator.precompiled;

import org.jspecify.annotations.NullMarked;
