/** The entry point of benchmarks.jar. */
@NullMarked
package io.npukit.benchmarks;

import org.jspecify.annotations.NullMarked;
