/** Times the scheduler extender's calls on a large cluster. */
@NullMarked
package io.npukit.benchmarks.extender;

import org.jspecify.annotations.NullMarked;
