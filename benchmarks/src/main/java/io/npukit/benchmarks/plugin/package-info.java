/** Measures any Ascend device plugin from outside its process. */
@NullMarked
package io.npukit.benchmarks.plugin;

import org.jspecify.annotations.NullMarked;
