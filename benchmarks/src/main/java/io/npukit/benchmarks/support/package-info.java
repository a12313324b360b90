/** What the benchmarks of a running plugin share. */
@NullMarked
package io.npukit.benchmarks.support;

import org.jspecify.annotations.NullMarked;
