/** A folder that stands for a host, and simulated {@code .run} packages to install on it. */
@NullMarked
package io.npukit.testkit.host;

import org.jspecify.annotations.NullMarked;
