/** Times the allocator with JMH. */
@NullMarked
package io.npukit.benchmarks.allocator;

import org.jspecify.annotations.NullMarked;
